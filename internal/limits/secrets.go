package limits

const (
	// ShortestSecretBytes is the shortest secret that is masked. A shorter one
	// would be found in ordinary text, so it gets a warning instead.
	ShortestSecretBytes = 4

	// SecretPieceBytes is the shortest part of a secret that is masked by itself:
	// a line, a field, its URL's password, or its start in a message that cuts it.
	SecretPieceBytes = 8

	// RenewedSecrets is how many of the tokens that http.oauth has fetched are
	// masked. Past it the oldest is forgotten.
	RenewedSecrets = 64

	// EnvFileBytes is the largest file that --env-file reads. A larger one is an error.
	EnvFileBytes = 1 << 20
)
