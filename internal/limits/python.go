package limits

// PythonIntegerBits is the size in bits of the largest result of `**`, `pow`,
// `math.factorial` and their like, which cannot be stopped midway. A larger one is an
// error.
const PythonIntegerBits = 1 << 21

// PythonItems is the largest count that `random.choices`, `itertools.product`
// and their like take. A larger one is an error.
const PythonItems = 1 << 24

// PythonFileBuffer is how many bytes `with open(…)` buffers when it writes. Past it, and
// at the end of the block, the text goes to the file.
const PythonFileBuffer = 1 << 20

// PatternSteps is how long a pattern of Python's `re` may be once its counted
// repeats are written out. A longer one is an error.
const PatternSteps = 100_000

// PatternChoices is how many backtracking points one match of Python's `re` may hold,
// about two for each repeat of a group. Past it the search is an error.
const PatternChoices = 1 << 21
