package limits

// PythonIntegerBits is the largest result of `**`, `pow`, `math.factorial` and
// their like, which cannot be stopped midway. A larger one is an error.
const PythonIntegerBits = 1 << 21

// PythonFileBuffer is how much a file that `with open(…)` writes holds back.
// Past it, and at the end of the block, the text goes to the file.
const PythonFileBuffer = 1 << 20
