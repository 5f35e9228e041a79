// Package rawpipe moves bytes through a pipe or a socket at the least cost for each message.
package rawpipe
