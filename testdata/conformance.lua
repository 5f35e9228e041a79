--- What the official MCP conformance suite expects of a server.

local PNG = base64.decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR42mP4z8AAAAMBAQD3A0FDAAAAAElFTkSuQmCC")
local WAV = base64.decode("UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==")

---@param field string
---@param kind? string
local function form(field, kind)
  return {type = "object", properties = {[field] = {type = kind or "string"}}, required = {field}}
end

---@param noun string
local function titled(noun)
  local choices = {}
  for i, rank in ipairs({"First", "Second", "Third"}) do
    choices[i] = {const = "value" .. i, title = rank .. " " .. noun}
  end
  return choices
end

---@param answer table
local function outcome(answer)
  return string.format("action=%s, content=%s", answer.action, json.encode(answer.content or json.null))
end

local function ask_name()
  return mcp.elicit("What is your name?", form("name"), {key = "user_name"}).content.name
end

local function ask_greeting()
  return mcp.sample("Generate a greeting", {max_tokens = 50, key = "greeting"}).text
end

local function ask_roots()
  local uris = {}
  for i, root in ipairs(mcp.roots({key = "client_roots"})) do
    uris[i] = root.uri
  end
  return table.concat(uris, ", ")
end

---@param questions function[]
local function ask_together(questions)
  return table.concat(parallel(function(ask) return ask() end, questions), "; ")
end

-- Results

--- Returns text.
local function test_simple_text()
  return "This is a simple text response for testing."
end

--- Returns an image.
local function test_image_content()
  return mcp.image(PNG)
end

--- Returns a sound.
local function test_audio_content()
  return mcp.audio(WAV, {mime_type = "audio/wav"})
end

--- Returns a resource.
local function test_embedded_resource()
  return mcp.embed("test://embedded-resource", "This is an embedded resource content.", {mime_type = "text/plain"})
end

--- Returns text, an image and a resource.
local function test_multiple_content_types()
  return {
    mcp.text("Multiple content types test:"),
    mcp.image(PNG),
    mcp.embed("test://mixed-content-resource", {test = "data", value = 123}),
  }
end

--- Always fails.
local function test_error_handling()
  error("This tool intentionally returns an error for testing")
end

-- Notifications

--- Logs three lines.
local function test_tool_with_logging()
  log.info("Tool execution started")
  time.sleep(0.05)
  log.info("Tool processing data")
  time.sleep(0.05)
  log.info("Tool execution completed")
  return "Logged three lines."
end

--- Reports progress three times.
local function test_tool_with_progress()
  for done = 0, 100, 50 do
    mcp.progress(done, {total = 100})
    time.sleep(0.05)
  end
  return "Done."
end

--- Announces a change to the tools.
local function test_trigger_tool_change()
  mcp.changed("tools")
  return "Announced."
end

--- Announces a change to the prompts.
local function test_trigger_prompt_change()
  mcp.changed("prompts")
  return "Announced."
end

-- Questions

--- Asks the client's model.
---@param prompt string
local function test_sampling(prompt)
  return "LLM response: " .. mcp.sample(prompt, {max_tokens = 100}).text
end

--- Asks for a name and an address.
---@param message string
local function test_elicitation(message)
  return "User response: " .. outcome(mcp.elicit(message, {
    type = "object",
    properties = {
      username = {type = "string", description = "User's response"},
      email = {type = "string", description = "User's email address"},
    },
    required = {"username", "email"},
  }))
end

--- Asks with a default for each type.
local function test_elicitation_sep1034_defaults()
  return "Elicitation completed: " .. outcome(mcp.elicit("Check these details", {
    type = "object",
    properties = {
      name = {type = "string", default = "John Doe"},
      age = {type = "integer", default = 30},
      score = {type = "number", default = 95.5},
      status = {type = "string", enum = {"active", "inactive", "pending"}, default = "active"},
      verified = {type = "boolean", default = true},
    },
  }))
end

--- Asks with each kind of choice.
local function test_elicitation_sep1330_enums()
  local options = {type = "string", enum = {"option1", "option2", "option3"}}
  return "Elicitation completed: " .. outcome(mcp.elicit("Choose", {
    type = "object",
    properties = {
      untitledSingle = options,
      titledSingle = {type = "string", oneOf = titled("Option")},
      legacyEnum = {
        type = "string",
        enum = {"opt1", "opt2", "opt3"},
        enumNames = {"Option One", "Option Two", "Option Three"},
      },
      untitledMulti = {type = "array", items = options},
      titledMulti = {type = "array", items = {anyOf = titled("Choice")}},
    },
  }))
end

--- Greets the person by name.
local function test_input_required_result_elicitation()
  return "Hello, " .. ask_name() .. "!"
end

--- Asks the client's model for a capital.
local function test_input_required_result_sampling()
  return mcp.sample("What is the capital of France?", {max_tokens = 100, key = "capital_question"}).text
end

--- Lists the client's roots.
local function test_input_required_result_list_roots()
  return "Roots: " .. ask_roots()
end

--- Asks for a confirmation.
local function test_input_required_result_request_state()
  return "state-ok: " .. outcome(mcp.elicit("Please confirm", form("ok", "boolean"), {key = "confirm"}))
end

--- Asks three questions in one round.
local function test_input_required_result_multiple_inputs()
  return ask_together({ask_name, ask_greeting, ask_roots})
end

--- Asks two questions, one after the other.
local function test_input_required_result_multi_round()
  local name = mcp.elicit("Step 1: What is your name?", form("name"), {key = "step1"})
  local color = mcp.elicit("Step 2: What is your favorite color?", form("color"), {key = "step2"})
  return name.content.name .. " likes " .. color.content.color
end

--- Asks only what the client can answer.
local function test_input_required_result_capabilities()
  local questions = {}
  for needs, ask in pairs({elicitation = ask_name, sampling = ask_greeting, roots = ask_roots}) do
    if mcp.request().capabilities[needs] then
      table.insert(questions, ask)
    end
  end
  return ask_together(questions)
end

-- Schemas

--- Takes an argument that is in a header too.
---@param region string
local function test_header_parameter(region)
  return region
end

--- Tool with JSON Schema 2020-12 features
local function json_schema_2020_12_tool(name, address, contactMethod, phone, email)
  return {name = name, address = address, contactMethod = contactMethod, phone = phone, email = email}
end

for _, tool in ipairs({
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
}) do
  mcp.tool(tool)
end

mcp.tool(test_tool_with_logging, {name = "test_logging_tool"})
mcp.tool(test_input_required_result_sampling, {name = "test_missing_capability"})
mcp.tool(test_input_required_result_elicitation, {name = "test_streaming_elicitation"})
mcp.tool(test_input_required_result_request_state, {name = "test_input_required_result_tampered_state"})
mcp.tool(test_header_parameter, {params = {region = {["x-mcp-header"] = "Region"}}})
mcp.tool(json_schema_2020_12_tool, {input_schema = {
  ["$schema"] = "https://json-schema.org/draft/2020-12/schema",
  type = "object",
  ["$defs"] = {
    address = {
      ["$anchor"] = "addressDef",
      type = "object",
      properties = {street = {type = "string"}, city = {type = "string"}},
    },
  },
  properties = {
    name = {type = "string"},
    address = {["$ref"] = "#/$defs/address"},
    contactMethod = {type = "string", enum = {"phone", "email"}},
    phone = {type = "string"},
    email = {type = "string"},
  },
  allOf = {{anyOf = {{required = {"phone"}}, {required = {"email"}}}}},
  ["if"] = {properties = {contactMethod = {const = "phone"}}, required = {"contactMethod"}},
  ["then"] = {required = {"phone"}},
  ["else"] = {required = {"email"}},
  additionalProperties = false,
}})

-- Tasks

--- Answers at once.
---@param name string
local function greet(name)
  return "Hello, " .. name .. "!"
end

--- Takes its time.
---@param seconds number
---@param label? string
local function slow_compute(seconds, label)
  time.sleep(seconds)
  return (label or "work") .. " is done"
end

--- Fails after a second.
local function failing_job()
  time.sleep(1)
  error("the job went wrong")
end

--- Needs roots, which the suite's client lacks.
local function protocol_error_job()
  return ask_roots()
end

--- Asks inside its task.
---@param filename string
local function confirm_delete(filename)
  return outcome(mcp.elicit("Delete " .. filename .. "?", form("confirm", "boolean")))
end

--- Asks two things at once.
local function multi_input()
  local fields = {type = "object", properties = {name = {type = "string"}, confirm = {type = "boolean"}}}
  return table.concat(parallel(function(who) return outcome(mcp.elicit(who, fields)) end, {"Who sends?", "Who receives?"}), "; ")
end

--- Asks first, then becomes a task.
local function test_tool_with_task()
  local name = ask_name()
  mcp.progress(0, {message = "greeting"})
  return greet(name)
end

mcp.tool(greet)
mcp.tool(slow_compute, {task = true})
mcp.tool(failing_job, {task = "required"})
mcp.tool(protocol_error_job, {task = true})
mcp.tool(confirm_delete, {task = true})
mcp.tool(multi_input, {task = true})
mcp.tool(test_tool_with_task, {task = "on_progress"})

-- Resources

--- The data for an id.
---@param id string
local function record(id)
  return {id = id, templateTest = true, data = "Data for ID: " .. id}
end

mcp.resource("test://static-text", "This is the content of the static text resource.", {description = "Some text."})
mcp.resource("test://static-binary", PNG, {description = "One red pixel.", mime_type = "image/png"})
mcp.resource("test://watched-resource", "Watch this.", {description = "Something to subscribe to."})
mcp.resource("test://template/{id}/data", record)

-- Prompts

--- A prompt with no arguments.
local function test_simple_prompt()
  return "This is a simple prompt for testing."
end

--- A prompt with two arguments.
---@param arg1 string
---@param arg2 string
local function test_prompt_with_arguments(arg1, arg2)
  return string.format("Prompt with arguments: arg1='%s', arg2='%s'", arg1, arg2)
end

--- A prompt that holds a resource.
---@param resourceUri string
local function test_prompt_with_embedded_resource(resourceUri)
  return {
    mcp.user(mcp.embed(resourceUri, "Embedded resource content for testing.", {mime_type = "text/plain"})),
    mcp.user("Please process the embedded resource above."),
  }
end

--- A prompt that holds an image.
local function test_prompt_with_image()
  return {mcp.user(mcp.image(PNG)), mcp.user("Please analyze the image above.")}
end

--- A prompt that asks for its context.
local function test_input_required_result_prompt()
  local answer = mcp.elicit("What context should the prompt use?", form("context"), {key = "user_context"})
  return "Context: " .. answer.content.context
end

mcp.prompt(test_simple_prompt)
mcp.prompt(test_prompt_with_arguments, {complete = {arg1 = {"paris", "park", "party"}}})
mcp.prompt(test_prompt_with_embedded_resource)
mcp.prompt(test_prompt_with_image)
mcp.prompt(test_input_required_result_prompt)
