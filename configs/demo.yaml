# A synthetic campaign: the runs and the truth are generated from the seed, so it needs no files.
# `campaign demo` runs it.
name: Demo campaign
seed: 7
tracks:
  - name: adhoc
    runs:
      synthetic: {groups: 24, runs: 60, length: 500, relevant_spread: 0.7}
    pool: {depth: 50, runs_per_group: 2}
    judging:
      assessors: [{name: careful, model: flip, miss: 0.05, false_alarm: 0.002}]
      cost: {seconds_per_judgment: 30, hourly_rate: 25, currency: USD}
    measures: [map, bpref]
    studies:
      depth: {depths: [1, 2, 5, 10, 20, 30, 50]}
      reduction: {levels: [75, 50, 25, 10, 5], trials: 10}
      leave_out: {by: group}
    topics: |
      <top> <num> 1 <title> tidal power stations
      <desc> Where is electricity made from tides, and at what cost? </top>
      <top> <num> 2 <title> honey bee colony loss
      <desc> What causes the sudden loss of bee colonies? </top>
      <top> <num> 3 <title> night trains in Europe
      <desc> Which sleeper routes have opened or closed? </top>
      <top> <num> 4 <title> coral bleaching recovery
      <desc> How do reefs recover after bleaching? </top>
      <top> <num> 5 <title> lead in drinking water
      <desc> Which cities have replaced their lead pipes? </top>
      <top> <num> 6 <title> congestion charges
      <desc> What effect have road charges had on traffic? </top>
      <top> <num> 7 <title> ancient shipwreck salvage
      <desc> Who owns cargo raised from ancient wrecks? </top>
      <top> <num> 8 <title> antibiotic resistance on farms
      <desc> How does farming spread resistant bacteria? </top>
      <top> <num> 9 <title> urban heat islands
      <desc> What cools a city in summer? </top>
      <top> <num> 10 <title> wolf reintroduction
      <desc> What followed the return of wolves? </top>
      <top> <num> 11 <title> seed banks
      <desc> How are seeds stored for the long term? </top>
      <top> <num> 12 <title> volcanic ash and aviation
      <desc> When has ash grounded flights? </top>
      <top> <num> 13 <title> desalination brine
      <desc> What is done with the salt from desalination? </top>
      <top> <num> 14 <title> language revival
      <desc> Which languages have regained speakers? </top>
      <top> <num> 15 <title> space debris removal
      <desc> How can dead satellites be brought down? </top>
      <top> <num> 16 <title> art forgery detection
      <desc> Which tests have exposed forged paintings? </top>
      <top> <num> 17 <title> peat bog restoration
      <desc> How are drained bogs made wet again? </top>
      <top> <num> 18 <title> undersea cable faults
      <desc> What breaks undersea cables? </top>
      <top> <num> 19 <title> four-day week trials
      <desc> What did trials of a shorter week find? </top>
      <top> <num> 20 <title> glacier lake floods
      <desc> Where have glacial lakes burst? </top>
      <top> <num> 21 <title> battery recycling
      <desc> How is lithium recovered from old batteries? </top>
      <top> <num> 22 <title> light pollution and birds
      <desc> How does night lighting affect migration? </top>
      <top> <num> 23 <title> timber skyscrapers
      <desc> How tall can wooden buildings safely be? </top>
      <top> <num> 24 <title> malaria vaccines
      <desc> How well do malaria vaccines protect children? </top>
      <top> <num> 25 <title> dam removal
      <desc> What happens to a river when a dam is removed? </top>
      <top> <num> 26 <title> library fines
      <desc> What followed when libraries ended fines? </top>
      <top> <num> 27 <title> earthquake early warning
      <desc> How much warning can a quake alert give? </top>
      <top> <num> 28 <title> invasive carp
      <desc> How are invasive carp kept out of lakes? </top>
      <top> <num> 29 <title> vertical farming
      <desc> Which crops pay when grown indoors? </top>
      <top> <num> 30 <title> lighthouse automation
      <desc> When did lighthouses lose their keepers? </top>
