-- Opens a file in headless Neovim, applies the first code action on a variable, and prints what it saw as JSON.
local node, cli, file = unpack(arg)
vim.cmd.edit(file)
vim.bo.filetype = 'java'
local flags = { debounce_text_changes = 0 }
local client = vim.lsp.get_client_by_id(vim.lsp.start({ name = 'misnomer', cmd = { node, cli, 'lsp', '--stdio' }, flags = flags }))
assert(vim.wait(60000, function() return client.initialized end))

local document = vim.lsp.util.make_text_document_params()
local at = { line = 9, character = 13 }
local function ask(method, params)
  params.textDocument = document
  return client:request_sync(method, params, 60000, 0).result
end
local function hint()
  return ask('textDocument/inlayHint', { range = { start = { line = 0, character = 0 }, ['end'] = at } })[1].label
end

local seen = { hover = ask('textDocument/hover', { position = at }).contents.value, before = hint() }
local action = ask('textDocument/codeAction', { range = { start = at, ['end'] = at }, context = { diagnostics = {} } })[1]
action = client:request_sync('codeAction/resolve', action, 60000, 0).result
vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
seen.title, seen.after = action.title, hint()
io.stdout:write(vim.json.encode(seen))
