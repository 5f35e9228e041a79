package limits

// DecodeBytes is the longest text that `json.decode` and `csv.decode` read. A
// longer one is an error.
const DecodeBytes = 128 << 20

// DocumentBytes is the longest TOML or HTML text that is read: these are
// held as a tree, many times their size. A longer one is an error.
const DocumentBytes = 8 << 20

// YAMLBytes is the longest YAML text that is read. A longer one is an error.
const YAMLBytes = 32 << 20

// DocumentNodes is the most elements in a page, or items and keys in a YAML or
// TOML text, where they are counted by their punctuation. More is an error.
const DocumentNodes = 1_000_000

// BuiltTextBytes is the longest text that an encoder, `re.sub` or a function of
// `strings` builds. A longer one is an error.
const BuiltTextBytes = 64 << 20

// TimeFormatBytes is the longest `fmt` of `time.format`. A longer one is an error.
const TimeFormatBytes = 4 << 10

// PatternBytes is the longest regular expression or CSS selector. A longer one
// is an error.
const PatternBytes = 32 << 10

// PatternCache is how many compiled regular expressions are kept. Past it they
// are compiled again when they are used.
const PatternCache = 128

// TextPieces is the most matches or pieces that one call of `re` or `strings`
// finds. More is an error.
const TextPieces = 2_000_000

// TableCells is the most cells in a CSV text, or in the tables of a page that
// becomes Markdown, counting blank lines and the cells that fill out short rows. More is an error.
const TableCells = 10_000_000

// MarkdownDepth is how deeply lists, quotes and tables may nest in a page that
// becomes Markdown, where each level rewrites every line. Deeper is an error.
const MarkdownDepth = 64

// AliasBytes is how much a YAML text's aliases may add to it, at 32 bytes for a
// value plus its text. More is an error.
const AliasBytes = 16 << 20

// TOMLKeys is the most keys in a TOML text, where of an array of tables only
// one entry counts. More is an error, because checking them takes quadratic time.
const TOMLKeys = 25_000
