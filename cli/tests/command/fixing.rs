//! `tela fix`.

use crate::examples::{SHOP, service_with_node, shop_with_library};
use crate::scratch_folder::Status::InputHasErrors;
use crate::scratch_folder::{ScratchFolder, assert_contains};

#[test]
fn safe_fixes_are_always_made_and_guesses_only_with_unsafe() {
    let folder = shop_with_library();
    let misspelt = SHOP.replace("host: vm", "host: mv");
    folder.write(
        "shop/main.yaml",
        misspelt.replace("service_template", "topology_template"),
    );

    let printed = folder
        .tela("fix shop/main.yaml --profiles library")
        .exits_with(InputHasErrors);
    assert_contains(&printed, &["`mv`"]);
    assert_eq!(folder.read("shop/main.yaml"), misspelt);

    let printed = folder.tela("fix shop/main.yaml --unsafe --profiles library").succeeds();
    assert_eq!(printed, "shop/main.yaml:6: Change to `vm`\n");
    assert_eq!(folder.read("shop/main.yaml"), SHOP);
}

#[test]
fn every_service_of_a_folder_is_fixed() {
    let misspelt = service_with_node("{ type: Compuet }");
    let folder = ScratchFolder::new(&[("a.yaml", &misspelt), ("b.yaml", &misspelt)]);
    assert_eq!(
        folder.tela("fix . --unsafe").succeeds(),
        "a.yaml:4: Change to `Compute`\nb.yaml:4: Change to `Compute`\n"
    );
    for path in ["a.yaml", "b.yaml"] {
        assert_eq!(folder.read(path), service_with_node("{ type: Compute }"));
    }
}

#[test]
fn a_mistake_in_over_a_thousand_places_is_fixed_in_all() {
    let nodes: String = (0..1200)
        .map(|number| format!("    n{number}: {{ type: Compuet }}\n"))
        .collect();
    let misspelt = format!("{}{nodes}", service_with_node("{ type: Compute }"));
    let folder = ScratchFolder::new(&[("main.yaml", &misspelt)]);
    let printed = folder.tela("fix main.yaml --unsafe").succeeds();
    assert_eq!(printed.lines().count(), 1200);
    assert_eq!(folder.read("main.yaml"), misspelt.replace("Compuet", "Compute"));
}
