// Package rawpipe moves bytes through a pipe at the least cost for each message.
package rawpipe
