//! From a character as an engine has it to a [`Rig`].

use glam::{Affine3A, Vec3, Vec4};

use super::{Rig, RigError, RigFile, Tree};
use crate::{Influence, Joint, Local, Skin};

/// Gathers a character's nodes, skins and meshes. Gathering only copies, and [`RigBuilder::build`] does all the work,
/// so that can be done on another thread.
///
/// Give it every node of the model, as it was saved and not in the middle of a clip. Nodes that move no skin, such as
/// fingertips, still say where things are.
#[derive(Clone, Debug, Default)]
pub struct RigBuilder {
    /// Each as it was saved.
    joints: Vec<Joint>,
    /// For each, its joints and their inverse bind matrices.
    skins: Vec<Vec<(usize, Affine3A)>>,
    /// Each with its skin, whose joints its influences count.
    meshes: Vec<(usize, Skin)>,
    roles: Vec<(String, usize)>,
    file: RigFile,
}

impl RigBuilder {
    /// Adds a node, and returns its index. Its parent may be added after it.
    pub fn add_joint(&mut self, name: impl Into<String>, parent: Option<usize>, saved: Local) -> usize {
        self.joints.push(Joint::new(name, parent, saved));
        self.joints.len() - 1
    }

    /// Adds a skin, as its joints and their inverse bind matrices, and returns its index.
    ///
    /// A rigid mesh on a node has a skin of that one joint, with the identity.
    pub fn add_skin(&mut self, joints: impl IntoIterator<Item = (usize, Affine3A)>) -> usize {
        self.skins.push(joints.into_iter().collect());
        self.skins.len() - 1
    }

    /// Adds a mesh in its own space. The bones of its influences count the joints of its `skin`.
    ///
    /// With no mesh at all, fingers and body are taken to be of the usual thickness.
    pub fn add_mesh(
        &mut self,
        skin: usize,
        positions: Vec<Vec3>,
        influences: Vec<Influence>,
        triangles: Vec<[u32; 3]>,
    ) {
        self.meshes.push((skin, Skin { positions, influences, triangles }));
    }

    /// Says which joint has a humanoid role, by VRM's name for it, such as `leftHand`.
    pub fn add_role(&mut self, role: impl Into<String>, joint: usize) {
        self.roles.push((role.into(), joint));
    }

    /// The user's rig file, which overrules the roles.
    pub fn set_file(&mut self, file: RigFile) {
        self.file = file;
    }

    /// The roles in the `extensions` at the root of a VRM 0.x or 1.0 file, each with the index of its glTF node.
    pub fn vrm_roles(extensions: &serde_json::Value) -> Vec<(String, usize)> {
        let [listed, keyed] = ["VRM", "VRMC_vrm"].map(|version| &extensions[version]["humanoid"]["humanBones"]);
        let listed = listed.as_array().into_iter().flatten().filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
        let keyed = keyed.as_object().into_iter().flatten().map(|(role, bone)| (role.as_str(), bone));
        listed
            .chain(keyed)
            .filter_map(|(role, bone)| Some((role.to_owned(), bone["node"].as_u64()? as usize)))
            .collect()
    }

    /// The joints in the reference pose: the one that the skins were bound in or, where that makes no sense, their own.
    pub fn joints(&self) -> Vec<Joint> {
        let mut joints = self.joints.clone();
        // Where skins disagree, the first wins.
        for skin in self.skins.iter().rev() {
            for &(index, joint_from_mesh) in skin {
                let Some(saved) = self.joints.get(index) else { continue };
                if let Some(&(_, parent_from_mesh)) = skin.iter().find(|above| Some(above.0) == saved.parent) {
                    joints[index].reference = saved.reference.as_bound(parent_from_mesh, joint_from_mesh);
                }
            }
        }
        joints
    }

    /// All the meshes as one, in the reference pose and the model's space.
    pub fn skin(&self) -> Result<Skin, RigError> {
        let tree = Tree::new(&self.joints(), &Skin::default())?;
        let mut whole = Skin::default();
        for (skin, mesh) in &self.meshes {
            let bound = self.skins.get(*skin).and_then(|skin| bind(mesh, skin, &tree));
            let mismatch = || RigError::new("its skin does not match its skeleton", "export the character again");
            let (positions, influences) = bound.ok_or_else(mismatch)?;
            whole.extend(&positions, &influences, &mesh.triangles);
        }
        Ok(whole)
    }

    /// What the rig file and the roles say between them.
    pub fn file(&self) -> RigFile {
        let joint_of = |wanted: &str| {
            let &(_, joint) = self.roles.iter().find(|(role, _)| role == wanted)?;
            Some(self.joints.get(joint)?.name.clone())
        };
        self.file.clone().or(RigFile::from_vrm_roles(joint_of))
    }

    /// Finds the anatomy and measures the skin, which takes tens of milliseconds.
    pub fn build(&self) -> Result<Rig, RigError> {
        Rig::new(&self.joints(), &self.skin()?, &self.file())
    }
}

/// A mesh's vertices in the model's space, and their influences by the tree's joints. `None` if they name no joint.
fn bind(mesh: &Skin, skin: &[(usize, Affine3A)], tree: &Tree) -> Option<(Vec<Vec3>, Vec<Influence>)> {
    let place =
        |&(joint, joint_from_mesh): &(usize, Affine3A)| Some(*tree.model_from_joint.get(joint)? * joint_from_mesh);
    let model_from_mesh: Vec<_> = skin.iter().map(place).collect::<Option<_>>()?;
    let vertex = |(&position, influence): (&Vec3, &Influence)| {
        let weights = Vec4::from(influence.weights);
        let in_skin =
            Influence { weights: (weights / weights.element_sum().max(f32::MIN_POSITIVE)).into(), ..*influence };
        let mut in_tree = Influence { bones: [0; 4], ..in_skin };
        for slot in (0..4).filter(|&slot| in_skin.weights[slot] > 0.0) {
            in_tree.bones[slot] = skin.get(usize::from(in_skin.bones[slot]))?.0.try_into().ok()?;
        }
        Some((in_skin.blend(&model_from_mesh).transform_point3(position), in_tree))
    };
    let names_no_vertex = mesh.triangles.as_flattened().iter().any(|&vertex| vertex as usize >= mesh.positions.len());
    if names_no_vertex || mesh.positions.len() != mesh.influences.len() {
        return None;
    }
    mesh.positions.iter().zip(&mesh.influences).map(vertex).collect()
}
