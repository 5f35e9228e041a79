// Package limits declares every size, depth, count and time that mcpscript
// enforces.
//
// The table in docs/limits.md is generated from these constants. A constant's
// comment reads "Name is ...", says what happens past the limit, and ends with
// "Flag: --name." when a flag changes it. A name that ends in Bytes is a size.
package limits
