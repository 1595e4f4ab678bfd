local M = {}

function M.check()
  local health = vim.health
  health.start('bugcast')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Neovim 0.11 or later is needed')
  end

  local program = vim.lsp.config.bugcast.cmd[1]
  if vim.fn.executable(program) == 0 then
    return health.error(program .. ' is not on PATH', 'Run `uv tool install .` in a clone of bugcast')
  end
  local version = vim.system({ program, '--version' }, { text = true }):wait()
  if version.code == 0 then
    health.ok(vim.trim(version.stdout))
  else
    health.error(program .. ' does not run: ' .. vim.trim(version.stderr))
  end

  if vim.fn.executable('git') == 0 then
    health.warn('git is not on PATH, so scores are from code shape alone')
  end

  local clients = vim.lsp.get_clients({ name = 'bugcast' })
  for _, client in ipairs(clients) do
    health.ok('running in ' .. (client.root_dir or 'no repository'))
  end
  if #clients == 0 then
    health.info("not running: it starts with a Java file, after vim.lsp.enable('bugcast')")
  end
end

return M
