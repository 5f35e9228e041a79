---@param n integer
return function(n) return 3 * n end
