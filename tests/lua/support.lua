-- What the specs share. They run in a scratch folder, to which run.sh has copied their files.
local assert = require("luassert")
local stance = require("stance")

local support = {}

function support.read(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

function support.write(path, bytes)
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
end

-- Runs a command, and returns what it prints. Fails if it does.
function support.run(command)
  local pipe = io.popen("(" .. command .. ") 2>&1; echo $?")
  local output, status = pipe:read("*a"):match("^(.-)(%d+)\n$")
  pipe:close()
  assert(status == "0", command .. " ended with " .. status .. ":\n" .. output)
  return output
end

-- Without a sound device, LÖVE heeds no signal but KILL.
function support.love(folder, debugger_url)
  local setting = debugger_url and "STANCE_DEBUG=" .. debugger_url or ""
  return support.run(setting .. " xvfb-run -a timeout -s KILL 120 love " .. folder)
end

function support.replace(text, old, new)
  local first, last = text:find(old, 1, true)
  assert(first, "no '" .. old .. "' to replace")
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

-- fighter.chart, after the edits that are given as pairs of old and new text.
function support.chart(...)
  local text, edits = support.read("fighter.chart"), { ... }
  for i = 1, #edits, 2 do
    text = support.replace(text, edits[i], edits[i + 1])
  end
  return (assert(stance.compile("fighter.chart", { text = text })))
end

-- A fighter that has had its first tick, and its group.
function support.fighter(options)
  local group = support.chart():group(options)
  local hero = group:spawn()
  group:tick(0)
  return hero, group
end

function support.raises(words, call, ...)
  local has_returned, problem = pcall(call, ...)
  assert(not has_returned, "no error, where this was expected: " .. words)
  assert.matches(words, problem, 1, true)
end

-- Starts `stance debug` on a free port. Returns its URL, and a function that ends it.
function support.start_debugger(chart)
  local pipe = io.popen("echo $$; exec stance debug " .. chart .. " 2>debugger.log")
  local process, url = pipe:read("*l"), pipe:read("*l")
  assert(url, "stance debug did not start: " .. support.read("debugger.log"))
  return url:match("http://%S+"), function()
    os.execute("kill " .. process)
    pipe:close()
  end
end

return support
