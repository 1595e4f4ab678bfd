vim.api.nvim_create_user_command('BugcastRank', function(command)
  require('bugcast').rank(tonumber(command.args))
end, { nargs = '?', desc = 'Fill the quickfix list with the riskiest methods' })
