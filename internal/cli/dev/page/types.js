// The shapes of what the server sends. Go's side is in state.go, call.go and question.go.

/** @typedef {Record<string, unknown>} Values */

/**
 * @typedef {object} Schema
 * @property {string | string[]} [type]
 * @property {string} [title]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema} [items]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [allOf]
 * @property {string} [$ref]
 * @property {string} [format]
 * @property {number} [minimum]
 * @property {number} [maximum]
 */

/** @typedef {"tool" | "resource" | "prompt"} Kind */

/**
 * @typedef {object} Item
 * @property {Kind} kind
 * @property {string} name
 * @property {string} [title]
 * @property {string} [description]
 * @property {Schema} schema
 * @property {string} [at]
 * @property {string[]} [tags]
 * @property {boolean} [hasView]
 * @property {boolean} [completes]
 */

/** @typedef {{At: {File: string, Line: number, Col: number}, Message: string, Source: string, Traceback: string}} Problem */
/** @typedef {{Path: string, Language: string, Grants: Record<string, string[] | null>}} Script */
/** @typedef {{Name: string, Description: string, Default: string, Required: boolean, Secret: boolean, Set: boolean}} Setting */

/**
 * @typedef {object} State
 * @property {boolean} ready
 * @property {number} loads
 * @property {string} name
 * @property {string} version
 * @property {string} instructions
 * @property {Item[]} [items]
 * @property {number} tokens
 * @property {string[]} [warnings]
 * @property {Problem[]} [problems]
 * @property {Script[]} [scripts]
 * @property {Setting[]} [settings]
 * @property {{Name: string, Every: number}[]} [timers]
 * @property {string} views
 * @property {number} mostLines
 */

/** @typedef {{type?: string, text?: string, data?: string, blob?: string, mimeType?: string, uri?: string, name?: string, resource?: Block}} Block */
/** @typedef {{role: string, content: Block | Block[]}} Turn */
/** @typedef {{content?: Block[], contents?: Block[], messages?: Turn[], structuredContent?: unknown, isError?: boolean}} Result */
/** @typedef {{kind: Kind, name: string, arguments: Values, byView?: boolean}} Request */
/** @typedef {{number: number, label: string, text: string, at: number}} Line */

/**
 * @typedef {object} Ending
 * @property {Result} [result]
 * @property {string} [error]
 * @property {boolean} [cancelled]
 * @property {number} milliseconds
 * @property {number} tokens
 * @property {number} loads
 * @property {string} [test]
 * @property {string} command
 */

/**
 * @typedef {object} Question
 * @property {number} number
 * @property {string} method
 * @property {{message?: string, url?: string, requestedSchema?: Schema, systemPrompt?: string, messages?: Turn[]}} params
 */

/**
 * @typedef {object} Call
 * @property {number} number
 * @property {number} at
 * @property {Request} request
 * @property {Line[]} lines
 * @property {Line[]} messages
 * @property {{progress?: number, total?: number, message?: string}} [progress]
 * @property {Question | null} [question]
 * @property {Ending} [ending]
 */

/**
 * A part of the page that follows the store.
 * @typedef {{element: HTMLElement, update: () => void}} Part
 */

export {};
