//! The nodes of an item's GLB, under the names that its engine looks for.

use glam::{Affine3A, Vec4};
use haft_core::Item;
use haft_io::{Alpha, Glb, ImageFile, Material, Model, Part};

use crate::geometry::hull::Hull;
use crate::names::SOCKET_PREFIX;
use crate::spec::Engine;
use crate::stages::art::Art;

pub struct Layout<'a> {
    pub item: &'a Item,
    pub art: &'a Art,
    pub hulls: Vec<Part>,
    pub engine: Option<Engine>,
}

/// The item's shapes as meshes, if its engine takes them so. `model` gains their material, which draws nothing.
pub fn hulls(item: &Item, model: &mut Model, engine: Option<Engine>) -> Vec<Part> {
    // Unreal makes a skeletal mesh of a bow, and would draw a hull as part of that.
    if engine.is_none() || engine == Some(Engine::Unreal) && item.bow.is_some() {
        return Vec::new();
    }
    let mut unseen = Material::default();
    (unseen.name, unseen.colour, unseen.alpha) = ("unseen".to_owned(), Vec4::ZERO, Alpha::Mask(0.5));
    model.materials.push(unseen);
    let part = |Hull { mesh, .. }| {
        let mut part = Part::new(mesh.positions, mesh.triangles);
        part.material = model.materials.len() - 1;
        part
    };
    item.shapes.iter().filter_map(|shape| Hull::of(&shape.points)).map(part).collect()
}

impl Layout<'_> {
    /// An image for which `address` gives a URI is left outside it.
    pub fn glb(&self, address: impl FnMut(&ImageFile) -> Option<String>) -> Vec<u8> {
        let mut glb = Glb::unfurnished(&self.art.model, address);
        let finest = glb.store_mesh(&self.level_name(0), &self.art.model.parts);
        let root = glb.place(&self.level_name(0), Some(finest), None, Affine3A::IDENTITY);
        for (number, level) in (1..).zip(&self.art.coarser) {
            let mesh = glb.store_mesh(&self.level_name(number), &level.parts);
            if self.shows_levels() {
                glb.place(&self.level_name(number), Some(mesh), None, Affine3A::IDENTITY);
            }
        }
        for (number, hull) in self.hulls.iter().enumerate() {
            let name = self.hull_name(number);
            let mesh = glb.store_mesh(&name, std::slice::from_ref(hull));
            let parent = (self.engine != Some(Engine::Unreal)).then_some(root);
            glb.place(&name, Some(mesh), parent, Affine3A::IDENTITY);
        }
        for (name, item_from_socket) in self.sockets() {
            glb.place(&format!("{SOCKET_PREFIX}{name}"), None, Some(root), item_from_socket);
        }
        glb.into_bytes()
    }

    /// Other engines would draw them all at once.
    fn shows_levels(&self) -> bool {
        matches!(self.engine, Some(Engine::Unreal | Engine::Unity)) && !self.art.coarser.is_empty()
    }

    fn level_name(&self, number: usize) -> String {
        let name = &self.item.name;
        match self.engine {
            _ if number == 0 && !self.shows_levels() => name.clone(),
            Some(Engine::Unreal) => format!("LOD{number}_{name}"),
            _ => format!("{name}_LOD{number}"),
        }
    }

    fn hull_name(&self, number: usize) -> String {
        let name = &self.item.name;
        match self.engine {
            Some(Engine::Unreal) => format!("UCX_{}_{number:02}", self.level_name(0)),
            Some(Engine::Godot) => format!("{name}_{number:02}-convcolonly"),
            _ => format!("{name}_Collider_{number:02}"),
        }
    }

    fn sockets(&self) -> impl Iterator<Item = (String, Affine3A)> {
        let name = |number| if number == 1 { "grip".to_owned() } else { format!("grip_{number}") };
        let grips = (1..).zip(&self.item.grips).map(move |(number, grip)| (name(number), grip.item_from_grip()));
        let named = self.item.sockets.keys();
        grips.chain(named.filter_map(|name| Some((name.clone(), self.item.socket(name)?.item_from_socket))))
    }
}
