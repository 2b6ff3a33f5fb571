"""What a command needs around its calls, as it owns the process that they run in."""

from campaign.core.problems import missing_extra as missing_extra
lazy from campaign.core.signals import stopping_cleanly as stopping_cleanly
lazy from campaign.runtime.plugins import plugin_files_loaded as plugin_files_loaded
