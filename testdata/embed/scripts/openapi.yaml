openapi: 3.0.3
servers: [{url: "https://pets.example"}]
paths: {/pets: {get: {operationId: listPets}}}
