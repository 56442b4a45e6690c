-- For wrk: POSTs one body, with each token of a file in turn.
-- Arguments: the key, the tokens' file, the body's file, the token's header, the tokens to skip.
local requests = {}
local sent = 0

function init(args)
  sent = tonumber(args[5])
  local body = io.open(args[3]):read("*a")
  for token in io.lines(args[2]) do
    requests[#requests + 1] = wrk.format("POST", nil, {
      ["content-type"] = "application/json",
      ["accept"] = "application/json, text/event-stream",
      ["mcp-protocol-version"] = "2025-11-25",
      ["x-gateway-api-key"] = args[1],
      [args[4]] = "Bearer " .. token,
    }, body)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local e = summary.errors
  print(string.format('{"requests":%d,"failed":%d,"p99Ms":%f}', summary.requests,
    e.connect + e.read + e.write + e.status + e.timeout, latency:percentile(99) / 1000))
end
