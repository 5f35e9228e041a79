"""What the official MCP conformance suite expects of a server."""

PNG = base64.decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR42mP4z8AAAAMBAQD3A0FDAAAAAElFTkSuQmCC")
WAV = base64.decode("UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==")

def form(field: str, kind: str = "string"):
    return {"type": "object", "properties": {field: {"type": kind}}, "required": [field]}

def titled(noun: str):
    ranks = ["First", "Second", "Third"]
    return [{"const": "value%d" % (i + 1), "title": rank + " " + noun} for i, rank in enumerate(ranks)]

def outcome(answer: dict):
    return "action=%s, content=%s" % (answer["action"], json.encode(answer["content"]))

def ask_name():
    return mcp.elicit("What is your name?", form("name"), key = "user_name")["content"]["name"]

def ask_greeting():
    return mcp.sample("Generate a greeting", max_tokens = 50, key = "greeting")["text"]

def ask_roots():
    return ", ".join([root["uri"] for root in mcp.roots(key = "client_roots")])

def ask_together(questions: list):
    return "; ".join(parallel(lambda ask: ask(), questions))

# Results

def test_simple_text():
    """Returns text."""
    return "This is a simple text response for testing."

def test_image_content():
    """Returns an image."""
    return mcp.image(PNG)

def test_audio_content():
    """Returns a sound."""
    return mcp.audio(WAV, mime_type = "audio/wav")

def test_embedded_resource():
    """Returns a resource."""
    return mcp.embed("test://embedded-resource", "This is an embedded resource content.", mime_type = "text/plain")

def test_multiple_content_types():
    """Returns text, an image and a resource."""
    return [
        mcp.text("Multiple content types test:"),
        mcp.image(PNG),
        mcp.embed("test://mixed-content-resource", {"test": "data", "value": 123}),
    ]

def test_error_handling():
    """Always fails."""
    fail("This tool intentionally returns an error for testing")

# Notifications

def test_tool_with_logging():
    """Logs three lines."""
    log.info("Tool execution started")
    time.sleep(0.05)
    log.info("Tool processing data")
    time.sleep(0.05)
    log.info("Tool execution completed")
    return "Logged three lines."

def test_tool_with_progress():
    """Reports progress three times."""
    for done in [0, 50, 100]:
        mcp.progress(done, total = 100)
        time.sleep(0.05)
    return "Done."

def test_trigger_tool_change():
    """Announces a change to the tools."""
    mcp.changed("tools")
    return "Announced."

def test_trigger_prompt_change():
    """Announces a change to the prompts."""
    mcp.changed("prompts")
    return "Announced."

# Questions

def test_sampling(prompt: str):
    """Asks the client's model."""
    return "LLM response: " + mcp.sample(prompt, max_tokens = 100)["text"]

def test_elicitation(message: str):
    """Asks for a name and an address."""
    return "User response: " + outcome(mcp.elicit(message, {
        "type": "object",
        "properties": {
            "username": {"type": "string", "description": "User's response"},
            "email": {"type": "string", "description": "User's email address"},
        },
        "required": ["username", "email"],
    }))

def test_elicitation_sep1034_defaults():
    """Asks with a default for each type."""
    return "Elicitation completed: " + outcome(mcp.elicit("Check these details", {
        "type": "object",
        "properties": {
            "name": {"type": "string", "default": "John Doe"},
            "age": {"type": "integer", "default": 30},
            "score": {"type": "number", "default": 95.5},
            "status": {"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
            "verified": {"type": "boolean", "default": True},
        },
    }))

def test_elicitation_sep1330_enums():
    """Asks with each kind of choice."""
    options = {"type": "string", "enum": ["option1", "option2", "option3"]}
    return "Elicitation completed: " + outcome(mcp.elicit("Choose", {
        "type": "object",
        "properties": {
            "untitledSingle": options,
            "titledSingle": {"type": "string", "oneOf": titled("Option")},
            "legacyEnum": {
                "type": "string",
                "enum": ["opt1", "opt2", "opt3"],
                "enumNames": ["Option One", "Option Two", "Option Three"],
            },
            "untitledMulti": {"type": "array", "items": options},
            "titledMulti": {"type": "array", "items": {"anyOf": titled("Choice")}},
        },
    }))

def test_input_required_result_elicitation():
    """Greets the person by name."""
    return "Hello, %s!" % ask_name()

def test_input_required_result_sampling():
    """Asks the client's model for a capital."""
    return mcp.sample("What is the capital of France?", max_tokens = 100, key = "capital_question")["text"]

def test_input_required_result_list_roots():
    """Lists the client's roots."""
    return "Roots: " + ask_roots()

def test_input_required_result_request_state():
    """Asks for a confirmation."""
    return "state-ok: " + outcome(mcp.elicit("Please confirm", form("ok", "boolean"), key = "confirm"))

def test_input_required_result_multiple_inputs():
    """Asks three questions in one round."""
    return ask_together([ask_name, ask_greeting, ask_roots])

def test_input_required_result_multi_round():
    """Asks two questions, one after the other."""
    name = mcp.elicit("Step 1: What is your name?", form("name"), key = "step1")
    color = mcp.elicit("Step 2: What is your favorite color?", form("color"), key = "step2")
    return "%s likes %s" % (name["content"]["name"], color["content"]["color"])

def test_input_required_result_capabilities():
    """Asks only what the client can answer."""
    questions = {"elicitation": ask_name, "sampling": ask_greeting, "roots": ask_roots}
    return ask_together([ask for needs, ask in questions.items() if needs in mcp.request()["capabilities"]])

# Schemas

def test_header_parameter(region: str):
    """Takes an argument that is in a header too."""
    return region

def json_schema_2020_12_tool(**contact):
    """Tool with JSON Schema 2020-12 features"""
    return contact

for tool in [
    test_simple_text,
    test_image_content,
    test_audio_content,
    test_embedded_resource,
    test_multiple_content_types,
    test_error_handling,
    test_tool_with_logging,
    test_tool_with_progress,
    test_trigger_tool_change,
    test_trigger_prompt_change,
    test_sampling,
    test_elicitation,
    test_elicitation_sep1034_defaults,
    test_elicitation_sep1330_enums,
    test_input_required_result_elicitation,
    test_input_required_result_sampling,
    test_input_required_result_list_roots,
    test_input_required_result_request_state,
    test_input_required_result_multiple_inputs,
    test_input_required_result_multi_round,
    test_input_required_result_capabilities,
]:
    mcp.tool(tool)

mcp.tool(test_tool_with_logging, name = "test_logging_tool")
mcp.tool(test_input_required_result_sampling, name = "test_missing_capability")
mcp.tool(test_input_required_result_elicitation, name = "test_streaming_elicitation")
mcp.tool(test_input_required_result_request_state, name = "test_input_required_result_tampered_state")
mcp.tool(test_header_parameter, params = {"region": {"x-mcp-header": "Region"}})
mcp.tool(json_schema_2020_12_tool, input_schema = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {
        "address": {
            "$anchor": "addressDef",
            "type": "object",
            "properties": {"street": {"type": "string"}, "city": {"type": "string"}},
        },
    },
    "properties": {
        "name": {"type": "string"},
        "address": {"$ref": "#/$defs/address"},
        "contactMethod": {"type": "string", "enum": ["phone", "email"]},
        "phone": {"type": "string"},
        "email": {"type": "string"},
    },
    "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
    "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
    "then": {"required": ["phone"]},
    "else": {"required": ["email"]},
    "additionalProperties": False,
})

# Tasks

def greet(name: str):
    """Answers at once."""
    return "Hello, %s!" % name

def slow_compute(seconds: float, label: str = "work"):
    """Takes its time."""
    time.sleep(seconds)
    return label + " is done"

def failing_job():
    """Fails after a second."""
    time.sleep(1)
    fail("the job went wrong")

def protocol_error_job():
    """Needs roots, which the suite's client lacks."""
    return ask_roots()

def confirm_delete(filename: str):
    """Asks inside its task."""
    return outcome(mcp.elicit("Delete %s?" % filename, form("confirm", "boolean")))

def multi_input():
    """Asks two things at once."""
    fields = {"type": "object", "properties": {"name": {"type": "string"}, "confirm": {"type": "boolean"}}}
    return "; ".join(parallel(lambda who: outcome(mcp.elicit(who, fields)), ["Who sends?", "Who receives?"]))

def test_tool_with_task():
    """Asks first, then becomes a task."""
    name = ask_name()
    mcp.progress(0, message = "greeting")
    return greet(name)

mcp.tool(greet)
mcp.tool(slow_compute, task = True)
mcp.tool(failing_job, task = "required")
mcp.tool(protocol_error_job, task = True)
mcp.tool(confirm_delete, task = True)
mcp.tool(multi_input, task = True)
mcp.tool(test_tool_with_task, task = "on_progress")

# Resources

def record(id: str):
    """The data for an id."""
    return {"id": id, "templateTest": True, "data": "Data for ID: " + id}

mcp.resource("test://static-text", "This is the content of the static text resource.", description = "Some text.")
mcp.resource("test://static-binary", PNG, description = "One red pixel.", mime_type = "image/png")
mcp.resource("test://watched-resource", "Watch this.", description = "Something to subscribe to.")
mcp.resource("test://template/{id}/data", record)

# Prompts

def test_simple_prompt():
    """A prompt with no arguments."""
    return "This is a simple prompt for testing."

def test_prompt_with_arguments(arg1: str, arg2: str):
    """A prompt with two arguments."""
    return "Prompt with arguments: arg1='%s', arg2='%s'" % (arg1, arg2)

def test_prompt_with_embedded_resource(resourceUri: str):
    """A prompt that holds a resource."""
    return [
        mcp.user(mcp.embed(resourceUri, "Embedded resource content for testing.", mime_type = "text/plain")),
        mcp.user("Please process the embedded resource above."),
    ]

def test_prompt_with_image():
    """A prompt that holds an image."""
    return [mcp.user(mcp.image(PNG)), mcp.user("Please analyze the image above.")]

def test_input_required_result_prompt():
    """A prompt that asks for its context."""
    answer = mcp.elicit("What context should the prompt use?", form("context"), key = "user_context")
    return "Context: " + answer["content"]["context"]

mcp.prompt(test_simple_prompt)
mcp.prompt(test_prompt_with_arguments, complete = {"arg1": ["paris", "park", "party"]})
mcp.prompt(test_prompt_with_embedded_resource)
mcp.prompt(test_prompt_with_image)
mcp.prompt(test_input_required_result_prompt)
