package limits

import "time"

// BusyFileWait is how long a change to a file is tried again on Windows, while
// another program holds the file open. Past it the change is an error.
const BusyFileWait = 2 * time.Second

// FileLineBytes is the longest line that `fs.lines` reads. A longer one is an error.
const FileLineBytes = 16 << 20

// UnpackedBytes is the most that gzip data, a member of an archive or a part of a
// spreadsheet may unpack to. More is an error.
const UnpackedBytes = 128 << 20

// ArchiveMembers is the most members in an archive or a spreadsheet. More is an error.
const ArchiveMembers = 200_000

// TarScanBytes is the most that a whole .tar.gz file may unpack to, since all of
// it is unpacked to find a member. More is an error.
const TarScanBytes = 2 << 30

// SheetCells is the most cells in a sheet, counting the blank ones to the left of
// its last column. More is an error.
const SheetCells = 5_000_000

// SheetTagBytes is the longest tag or text in a spreadsheet's XML. A longer one is an error.
const SheetTagBytes = 4 << 20

// XMLBytes is the longest XML text that is read. A longer one is an error.
const XMLBytes = 32 << 20

// XMLDepth is how deeply XML elements, or entities, may nest. Deeper is an error.
const XMLDepth = 250

// EntityBytes is how much an XML text's own entities may add to it. More is an error.
const EntityBytes = 4 << 20
