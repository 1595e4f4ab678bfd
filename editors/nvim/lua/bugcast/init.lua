local M = {}

local TYPES = { high = 'W', medium = 'I', low = 'N' }

local function entry(method)
  return {
    filename = vim.uri_to_fname(method.uri),
    lnum = method.start_line,
    type = TYPES[method.band],
    text = ('%s %s: %s'):format(method.band, method.name, table.concat(method.reasons, '; ')),
  }
end

--- Fill the quickfix list with the workspace's riskiest methods.
---@param top? integer
function M.rank(top)
  local client = vim.lsp.get_clients({ name = 'bugcast', bufnr = 0 })[1] or vim.lsp.get_clients({ name = 'bugcast' })[1]
  if not client then
    return vim.notify('bugcast is not running: open a Java file, or see :checkhealth bugcast', vim.log.levels.WARN)
  end
  client:request('workspace/executeCommand', { command = 'bugcast.ranking', arguments = { top or 50 } }, function(err, ranking)
    if err then
      return vim.notify('bugcast: ' .. err.message, vim.log.levels.ERROR)
    end
    if #ranking.notes > 0 then
      vim.notify('bugcast: ' .. table.concat(ranking.notes, ' '), vim.log.levels.WARN)
    end
    vim.fn.setqflist({}, ' ', { title = 'Riskiest methods', items = vim.tbl_map(entry, ranking.items) })
    vim.cmd('botright cwindow')
  end)
end

return M
