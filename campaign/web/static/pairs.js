// A pair is anything with a `topic` and a `docid`.

export const pairOf = ({ topic, docid }) => ({ topic, docid });
export const keyOf = ({ topic, docid }) => JSON.stringify([topic, docid]);
export const same = (a, b) => Boolean(a && b) && keyOf(a) === keyOf(b);
