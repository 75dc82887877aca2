//! The server with a real client: Neovim's own, which sends its own changes and applies the edits itself.

use super::{MAIN, TYPES};
use crate::scratch_folder::{ScratchFolder, tela_path};

/// It uses only what Neovim has had since 0.7.
const SESSION: &str = r#"
local function wait_for(what, is_done)
  assert(vim.wait(60000, is_done, 10), 'no ' .. what)
end
local function rules()
  return table.concat(vim.tbl_map(function(diagnostic) return diagnostic.code end, vim.diagnostic.get(0)), ' ')
end
local function ask(method, extra)
  local parameters = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), extra or {})
  local _, answer = next(vim.lsp.buf_request_sync(0, method, parameters, 60000))
  return assert(answer.result, method)
end

local client = vim.lsp.start_client({ name = 'tela', cmd = { vim.env.TELA, 'lsp' }, root_dir = vim.fn.getcwd() })
vim.cmd('edit main.yaml')
vim.lsp.buf_attach_client(0, client)
wait_for('start', function() return vim.lsp.get_client_by_id(client).initialized end)

vim.cmd('%s/Shop }/Shp }/')
wait_for('problem', function() return rules() == 'unknown-type' end)
vim.fn.search('Shp')
local here = vim.lsp.util.make_position_params(0, 'utf-16').position
local fixes = ask('textDocument/codeAction', { range = { start = here, ['end'] = here }, context = { diagnostics = {} } })
local fix = fixes[1].edit and fixes[1] or ask('codeAction/resolve', fixes[1])
vim.lsp.util.apply_workspace_edit(fix.edit, 'utf-16')
wait_for('end of the problem', function() return rules() == '' end)

vim.fn.search('Shop }')
io.stdout:write(vim.fn.fnamemodify(vim.uri_to_fname(ask('textDocument/definition').uri), ':t'), '\n')
vim.lsp.util.apply_workspace_edit(ask('textDocument/rename', { newName = 'Store' }), 'utf-16')
vim.cmd('wall')
"#;

#[test]
#[ignore = "needs Neovim"]
fn neovim_shows_a_problem_fixes_it_and_renames_a_type_in_two_files() {
    let node = "    stall: { description: 𝄞é, properties: { port: 1, owner: me }, type: Shop }\n";
    let main = (MAIN.to_owned() + node).replace('\n', "\r\n");
    let folder = ScratchFolder::new(&[("main.yaml", &main), ("types.yaml", TYPES), ("session.lua", SESSION)]);

    let mut command = folder.command("nvim");
    command
        .env("TELA", tela_path())
        .env("XDG_CACHE_HOME", folder.path(".cache"))
        .env("XDG_STATE_HOME", folder.path(".state"));
    let output = command
        .args([
            "--headless",
            "--clean",
            "-n",
            "-c",
            "luafile session.lua",
            "-c",
            "qall!",
        ])
        .output()
        .unwrap();

    assert_eq!(
        output.stdout,
        b"types.yaml\n",
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert_eq!(folder.read("main.yaml"), main.replace("Shop", "Store"));
    assert_eq!(folder.read("types.yaml"), TYPES.replace("Shop", "Store"));
}
