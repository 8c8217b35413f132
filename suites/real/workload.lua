-- Small programs that between them cover most of the interpreter and its libraries. Each prints one
-- line of results.
--
-- The output must be the same on every target, so nothing printed may depend on hash order,
-- addresses, object sizes, the clock or the last digits of a libm function.

-- Returns a function that draws integers from 1 to n.
local function generator(state)
  return function(n)
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 33) % n + 1
  end
end

-- 32-bit FNV-1a, in hexadecimal.
local function digest(text)
  local hash = 0x811c9dc5
  for i = 1, #text do
    hash = (hash ~ text:byte(i)) * 0x01000193 & 0xffffffff
  end
  return ("%08x"):format(hash)
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

local SYLLABLES = { "ka", "lo", "mi", "ren", "su", "tor", "ve", "an", "is", "ul", "dra", "po" }

local function random_words(random, count)
  local words = {}
  for i = 1, count do
    local word = ""
    for _ = 1, random(4) do word = word .. SYLLABLES[random(#SYLLABLES)] end
    words[i] = word
  end
  return words
end

local function integers()
  local limit, composite, primes = 40000, {}, 0
  for n = 1, limit do composite[n] = false end
  for n = 2, limit do
    if not composite[n] then
      primes = primes + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end

  local longest = 0
  for start = 1, 1000 do
    local n, steps = start, 0
    while n ~= 1 do
      n = n & 1 == 0 and n // 2 or 3 * n + 1
      steps = steps + 1
    end
    longest = math.max(longest, steps)
  end

  local function queens(free_columns, left, right)
    if free_columns == 0 then return 1 end
    local count, candidates = 0, free_columns & ~(left | right)
    while candidates ~= 0 do
      local bit = candidates & -candidates
      candidates = candidates ~ bit
      count = count + queens(free_columns ~ bit, (left | bit) << 1, (right | bit) >> 1)
    end
    return count
  end

  return primes, longest, queens((1 << 9) - 1, 0, 0)
end

local function floats()
  local inside = 0
  for row = -20, 20 do
    for column = -40, 10 do
      local x, y, steps = 0.0, 0.0, 0
      repeat
        x, y = x * x - y * y + column / 20, 2 * x * y + row / 20
        steps = steps + 1
      until steps == 50 or x * x + y * y > 4
      if steps == 50 then inside = inside + 1 end
    end
  end

  local function simpson(f, from, to, intervals)
    local step, sum = (to - from) / intervals, f(from) + f(to)
    for i = 1, intervals - 1 do sum = sum + f(from + i * step) * (i % 2 == 1 and 4 or 2) end
    return sum * step / 3
  end
  local area = simpson(function(x)
    return math.exp(-x) * math.sin(x) + math.sqrt(1 + x ^ 2) + x % 0.75
  end, 0, 4, 2000)

  return inside, ("%.6f"):format(area)
end

local function tables()
  local random = generator(1)

  local counts = {}
  for _, word in ipairs(random_words(random, 6000)) do counts[word] = (counts[word] or 0) + 1 end
  local words = sorted_keys(counts)
  local commonest = words[1]
  for _, word in ipairs(words) do
    if counts[word] > counts[commonest] then commonest = word end
  end

  local sparse, total = {}, 0
  for i = 1, 12000 do
    local key = random(4000) * 1021
    if sparse[key] then sparse[key] = nil else sparse[key] = i end
  end
  for key, value in pairs(sparse) do total = total + (key ~ value) end

  local queue = {}
  for i = 1, 2000 do
    table.insert(queue, random(#queue + 1), i)
    if #queue > 60 then table.remove(queue, 1) end
  end

  return #words, commonest, total, digest(table.concat(table.move(queue, 11, 50, 1, {}), ","))
end

local function sorting()
  local random = generator(2)

  local numbers, weighted = {}, 0
  for i = 1, 6000 do numbers[i] = random(1000000) end
  table.sort(numbers)
  for i, n in ipairs(numbers) do weighted = weighted + i * n end

  local records = {}
  for id, name in ipairs(random_words(random, 2000)) do
    records[id] = { id = id, name = name, score = random(50) / 4 }
  end
  table.sort(records, function(a, b)
    if a.score ~= b.score then return a.score > b.score end
    if a.name ~= b.name then return a.name < b.name end
    return a.id < b.id
  end)
  local ids = {}
  for i, record in ipairs(records) do ids[i] = record.id end

  return weighted, digest(table.concat(ids, " "))
end

local function strings()
  local random, pieces, code_points = generator(3), {}, 0
  for i, word in ipairs(random_words(random, 1000)) do
    local name, number, fraction = string.unpack("<s1i4d", string.pack("<s1i4d", word, -i, i / 8))
    local padded = ("%-12s|%5d|%.3f"):format(name:upper():reverse(), number, fraction)
    pieces[i] = padded:sub(random(6)) .. ("-"):rep(random(4)) .. utf8.char(random(0x2000))
    code_points = code_points + utf8.len(pieces[i])
    assert(tonumber(tostring(fraction)) == i / 8)
  end
  return code_points, digest(table.concat(pieces))
end

local function patterns()
  local random, lines = generator(4), {}
  for i, word in ipairs(random_words(random, 800)) do
    local address = ("10.%d.%d.%d"):format(random(3), random(9), random(254))
    lines[i] = ('%s "GET /%s/%d.html" (size (%d))'):format(address, word, i, random(9999))
  end
  local log = table.concat(lines, "\n")

  local bytes_by_network, bytes = {}, 0
  for line in log:gmatch("[^\n]+") do
    local network, size = line:match('^(%d+%.%d+)[%d.]+ ".-" %(size %((%d+)%)%)$')
    bytes_by_network[network] = (bytes_by_network[network] or 0) + tonumber(size)
    bytes = bytes + size
  end

  local rewritten, words = log:gsub("%b()", "-"):gsub("%f[%l](%l)(%l*)", function(first, rest)
    return first:upper() .. rest
  end)
  rewritten = rewritten:gsub("%u%u+", { GET = "HEAD" }):gsub("(%d+)%.(%a+)", "%2.%1")

  local networks = table.concat(sorted_keys(bytes_by_network), ",")
  return networks, bytes, words, log:find("/777.html", 1, true), digest(rewritten)
end

local function closures()
  local function counter(step)
    local value = 0
    return function()
      value = value + step
      return value
    end
  end
  local function compose(f, ...)
    if not f then return function(x) return x end end
    local rest = compose(...)
    return function(x) return rest(f(x)) end
  end
  local function fibonacci(n)
    return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
  end

  local value = 1
  for i = 1, 2500 do
    local tick = counter(i)
    local function shift(x) return x + tick() end
    value = compose(shift, function(x) return x * 31 % 1000003 end, shift)(value)
  end
  return value, fibonacci(21)
end

local function metatables()
  local Vector = {}
  Vector.__index = Vector
  local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
  function Vector:norm() return self.x * self.x + self.y * self.y end
  function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
  function Vector.__unm(a) return vector(-a.x, -a.y) end
  function Vector.__lt(a, b) return a:norm() < b:norm() end
  function Vector.__tostring(a) return "(" .. a.x .. "," .. a.y .. ")" end

  local random, position, farthest = generator(5), vector(0, 0), vector(0, 0)
  for _ = 1, 4000 do
    position = position + -vector(random(7) - 4, random(7) - 4)
    if farthest < position then farthest = position end
  end
  return tostring(position), tostring(farthest)
end

local function coroutines()
  local function permute(items, n)
    if n == 1 then return coroutine.yield(items) end
    for i = 1, n do
      items[i], items[n] = items[n], items[i]
      permute(items, n - 1)
      items[i], items[n] = items[n], items[i]
    end
  end
  local checksum = 0
  for items in coroutine.wrap(function() permute({ 1, 2, 3, 4, 5, 6, 7 }, 7) end) do
    checksum = (checksum * 7 + items[1] * items[4]) % 1000003
  end

  local workers, token = {}, 0
  for id = 1, 50 do
    workers[id] = coroutine.create(function(received)
      for _ = 1, id * 2 do received = coroutine.yield(received * 3 % 65521 + id) end
      return received
    end)
  end
  while #workers > 0 do
    local worker = table.remove(workers, 1)
    token = select(2, assert(coroutine.resume(worker, token)))
    if coroutine.status(worker) ~= "dead" then workers[#workers + 1] = worker end
  end

  return checksum, token
end

local function errors()
  local closed, caught = 0, 0
  local guard = setmetatable({}, { __close = function() closed = closed + 1 end })
  local function risky(n)
    local _ <close> = guard
    if n % 3 == 0 then error({ code = n }) end
    if n % 5 == 0 then return n + {} end
    return n
  end
  for n = 1, 1500 do
    local ok, problem = pcall(risky, n)
    if not ok then caught = caught + (type(problem) == "table" and problem.code or 1) end
  end
  return closed, caught
end

-- Compiles generated source text, and runs it after a round trip through the bytecode format.
local function compiler()
  local random, operators = generator(6), { "+", "-", "*", "&", "|", "~" }
  local function expression(depth)
    if depth == 0 then return ({ "a", "b", "t.x", "t[1]", random(1000) })[random(5)] end
    local left, right = expression(depth - 1), expression(random(depth) - 1)
    return ("(%s %s %s)"):format(left, operators[random(#operators)], right)
  end
  local template = [[
    local a, b = ...
    local t = { b, x = a }
    for i = 1, 3 do
      if a < b and i ~= 2 then a = %s else b = %s end
    end
    return a ~ b
  ]]

  local result = 1
  for i = 1, 120 do
    local compiled = assert(load(template:format(expression(4), expression(4))))
    result = result * 3 + assert(load(string.dump(compiled), "dumped", "b"))(result, i)
  end
  return ("%016x"):format(result)
end

local function garbage(mode)
  local previous_mode = collectgarbage(mode)

  local function tree(depth)
    return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
  end
  local function size(node)
    return node[1] and 1 + size(node[1]) + size(node[2]) or 1
  end
  local long_lived, nodes = tree(10), 0
  for _ = 1, 40 do nodes = nodes + size(tree(7)) end

  local finalised, kept, weak = 0, {}, setmetatable({}, { __mode = "v" })
  local tracked = { __gc = function() finalised = finalised + 1 end }
  local function allocate()
    for i = 1, 1000 do
      local object = setmetatable({}, tracked)
      weak[i] = object
      if i % 10 == 0 then kept[#kept + 1] = object end
    end
  end
  allocate()
  collectgarbage()

  collectgarbage(previous_mode)
  return nodes + size(long_lived), finalised, #kept, #sorted_keys(weak)
end

print("integers", integers())
print("floats", floats())
print("tables", tables())
print("sorting", sorting())
print("strings", strings())
print("patterns", patterns())
print("closures", closures())
print("metatables", metatables())
print("coroutines", coroutines())
print("errors", errors())
print("compiler", compiler())
print("incremental", garbage("incremental"))
print("generational", garbage("generational"))
