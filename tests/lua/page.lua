-- Stands in for the debugger's page: hears its events, and posts its commands.
local http = require("socket.http")
local json = require("dkjson")
local socket = require("socket")

local Page = {}
Page.__index = Page

-- `frame` runs one frame of the game, which has to go on while the page waits.
function Page.open(url, frame)
  local port, path = url:match("^http://127%.0%.0%.1:(%d+)(/.*)$")
  local events = assert(socket.connect("127.0.0.1", port))
  events:send(("GET %sevents HTTP/1.0\r\nHost: 127.0.0.1:%s\r\n\r\n"):format(path, port))
  events:settimeout(0)
  return setmetatable({ url = url, frame = frame, events = events, partial = "", latest = {} }, Page)
end

-- Runs the game until `condition` gives a value. It gets the latest message of each kind.
function Page:wait(what, condition)
  local deadline = socket.gettime() + 60
  while socket.gettime() < deadline do
    repeat
      local line, _, partial = self.events:receive("*l", self.partial)
      self.partial = partial or ""
      local message = line and line:match("^data: ?(.*)") and json.decode(line:match("^data: ?(.*)"))
      if message then
        self.latest[message.kind] = message
      end
    until not line
    local result = condition(self.latest)
    if result then
      return result
    end
    self.frame()
    socket.sleep(0.005)
  end
  error("the page has waited in vain for " .. what)
end

-- Waits until the game lists an instance, and returns the first with its group and its game.
function Page:first_instance()
  self.game = self:wait("an instance", function(latest)
    local game = latest.games and latest.games.games[1]
    return game and game.groups[1] and game.groups[1].instances[1] and game
  end)
  return self.game.groups[1].instances[1], self.game.groups[1], self.game
end

function Page:post(action, command)
  command["do"], command.game = action, self.game.game
  local body = json.encode(command)
  local _, status = http.request({
    url = self.url .. "command",
    method = "POST",
    headers = { ["content-type"] = "application/json", ["content-length"] = #body },
    source = require("ltn12").source.string(body),
  })
  assert(status == 204, body .. " was answered with " .. tostring(status))
end

return Page
