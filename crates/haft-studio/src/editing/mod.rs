//! The user's files: each item's spec and poses, and the project's layers. They change only when they are saved.

mod document;
mod edit;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_haft::{Placement, PoseFile, ProjectFile, ViewmodelPose};
use haft_core::Kind;
use haft_forge::{SPEC_SUFFIX, Spec};

pub use self::document::Document;
pub use self::edit::{Edit, File, number, numbers};

pub fn cannot_write(path: &Path, error: &std::io::Error) -> String {
    format!("{}: {error}; check that it can be written to and that its disk has room", path.display())
}

pub fn explained(error: haft_forge::Error) -> String {
    format!("{error}; {}", error.mend())
}

pub struct Entry {
    pub name: String,
    pub spec_file: Document,
    pub pose_file: Document,
    /// What those files now say.
    pub spec: Result<Spec, String>,
    pub pose: Result<ViewmodelPose, String>,
}

impl Entry {
    fn open(spec_path: PathBuf) -> Result<Self, String> {
        let file_name = spec_path.file_name().unwrap_or_default().to_string_lossy();
        let name = file_name[..file_name.len() - SPEC_SUFFIX.len()].to_owned();
        let pose_file =
            Document::open(spec_path.with_file_name(format!("{name}.pose.toml")), PoseFile(arms_pose()).to_toml())?;
        let spec_file = Document::open(spec_path, String::new())?;
        let mut entry = Self { name, spec_file, pose_file, spec: Err(String::new()), pose: Err(String::new()) };
        entry.parse();
        Ok(entry)
    }

    fn parse(&mut self) {
        self.spec = Spec::parse(&self.spec_file.text, &self.spec_file.path).map_err(explained);
        let pose = PoseFile::from_toml(&self.pose_file.text).map(|file| file.0);
        self.pose = pose.map_err(|cause| format!("{}: {cause}", self.pose_file.path.display()));
    }

    pub fn kind(&self) -> Option<Kind> {
        self.spec.as_ref().ok().map(|spec| spec.kind)
    }

    pub fn is_edited(&self) -> bool {
        self.spec_file.is_edited() || self.pose_file.is_edited()
    }
}

/// The studio's arms were modelled round the eye, facing glTF's forward, which is a camera's back.
pub fn arms_pose() -> ViewmodelPose {
    let mut pose = ViewmodelPose::default();
    pose.hip = Placement::default();
    pose.hip.turn.y = 180.0;
    pose
}

#[derive(Resource)]
pub struct Workspace {
    pub folder: PathBuf,
    pub entries: Vec<Entry>,
    pub project_file: Document,
    pub project: Result<ProjectFile, String>,
    /// Each a file and its text on the other side of one step.
    past: Vec<(File, String)>,
    future: Vec<(File, String)>,
    /// While a drag lasts, its edits make one step.
    is_in_gesture: bool,
    is_discarded: bool,
}

impl Workspace {
    pub fn open(folder: &Path) -> Result<Self, String> {
        if !folder.is_dir() {
            return Err(format!(
                "{}: there is no such folder; name the folder that holds your specs",
                folder.display()
            ));
        }
        let project_file = Document::open(folder.join("project.toml"), ProjectFile::default().to_toml())?;
        let (entries, past, future) = default();
        let project = Err(String::new());
        let mut workspace = Self {
            folder: folder.into(),
            entries,
            project_file,
            project,
            past,
            future,
            is_in_gesture: false,
            is_discarded: false,
        };
        for path in haft_forge::find_specs(folder).map_err(explained)? {
            let entry = Entry::open(path)?;
            if let Some(other) = workspace.named(&entry.name) {
                let [first, second] = [other, &entry].map(|entry| entry.spec_file.path.display());
                return Err(format!("{first} and {second} are both called `{}`; rename one of them", entry.name));
            }
            workspace.entries.push(entry);
        }
        workspace.entries.sort_by_cached_key(|entry| entry.name.to_lowercase());
        workspace.parse(File::Project);
        Ok(workspace)
    }

    fn named(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name.to_lowercase() == name.to_lowercase())
    }

    pub fn first_of(&self, kind: Kind) -> Option<usize> {
        self.entries.iter().position(|entry| entry.kind() == Some(kind))
    }

    /// Starts a spec for a model, under a name that is free, and returns its index. The model stays where it is.
    pub fn add_model(&mut self, model: &Path) -> Result<usize, String> {
        let whole = |path: &Path| std::path::absolute(path).map_err(|error| format!("{}: {error}", path.display()));
        let (model, folder) = (whole(model)?, whole(&self.folder)?);
        let stem = haft_forge::item_name_of(&model);
        let path_of = |name: &String| self.folder.join(format!("{name}{SPEC_SUFFIX}"));
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name = names.find(|name| self.named(name).is_none() && !path_of(name).exists()).unwrap_or_default();

        let mut entry = Entry::open(path_of(&name))?;
        let source = model.strip_prefix(folder).unwrap_or(&model).to_string_lossy().replace('\\', "/");

        entry.spec_file.set(&["source"], Some(source.into()));
        entry.spec_file.set(&["kind"], Some(haft_forge::guess_kind_of(&model).unwrap_or(Kind::Blade).name().into()));
        entry.parse();
        self.entries.push(entry);
        Ok(self.entries.len() - 1)
    }

    /// Drops an item that was never saved. Later items move up, so there is no undoing past this.
    pub fn forget(&mut self, item: usize) {
        self.entries.remove(item);
        (self.past, self.future) = default();
    }

    pub fn apply(&mut self, Edit { file, changes }: Edit) {
        let document = self.document(file);
        let before = document.text.clone();
        changes
            .into_iter()
            .for_each(|(keys, value)| document.set(&Vec::from_iter(keys.iter().map(String::as_str)), value));
        if document.text != before {
            if !(self.is_in_gesture && self.past.last().is_some_and(|step| step.0 == file)) {
                self.past.push((file, before));
            }
            self.future.clear();
            self.is_in_gesture = true;
            self.parse(file);
        }
    }

    pub fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }

    pub fn is_in_gesture(&self) -> bool {
        self.is_in_gesture
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Returns the file that changed.
    pub fn undo(&mut self) -> Option<File> {
        let step = self.past.pop().map(|step| self.swap(step))?;
        Some(self.future.push_mut(step).0)
    }

    pub fn redo(&mut self) -> Option<File> {
        let step = self.future.pop().map(|step| self.swap(step))?;
        Some(self.past.push_mut(step).0)
    }

    fn swap(&mut self, (file, text): (File, String)) -> (File, String) {
        let other = std::mem::replace(&mut self.document(file).text, text);
        self.end_gesture();
        self.parse(file);
        (file, other)
    }

    pub fn edited(&self) -> impl Iterator<Item = &Document> {
        let of_items = self.entries.iter().flat_map(|entry| [&entry.spec_file, &entry.pose_file]);
        of_items.chain([&self.project_file]).filter(|document| document.is_edited())
    }

    /// The edited files that another program has also changed. Saving would overwrite its work.
    pub fn conflicts(&self) -> Vec<PathBuf> {
        self.edited().filter(|document| document.has_changed_on_disk()).map(|document| document.path.clone()).collect()
    }

    /// One file that cannot be saved does not stop the rest.
    pub fn save(&mut self) -> Result<(), String> {
        let files = Self::files(self.entries.len());
        let save = |file| Some(self.document(file)).filter(|document| document.is_edited())?.save().err();
        let errors: Vec<_> = files.filter_map(save).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
    }

    /// Undo never goes back past another program's change, which it would silently revert.
    pub fn follow_disk(&mut self) {
        for file in Self::files(self.entries.len()) {
            if self.document(file).follow_disk() {
                [&mut self.past, &mut self.future].into_iter().for_each(|steps| steps.retain(|step| step.0 != file));
                self.parse(file);
            }
        }
    }

    /// The user has chosen to lose their edits.
    pub fn discard(&mut self) {
        self.is_discarded = true;
    }

    fn files(items: usize) -> impl Iterator<Item = File> {
        (0..items).flat_map(|item| [File::Spec(item), File::Pose(item)]).chain([File::Project])
    }

    fn document(&mut self, file: File) -> &mut Document {
        match file {
            File::Spec(item) => &mut self.entries[item].spec_file,
            File::Pose(item) => &mut self.entries[item].pose_file,
            File::Project => &mut self.project_file,
        }
    }

    fn parse(&mut self, file: File) {
        match file {
            File::Spec(item) | File::Pose(item) => self.entries[item].parse(),
            File::Project => {
                let Document { path, text, .. } = &self.project_file;
                self.project = ProjectFile::from_toml(text).map_err(|cause| format!("{}: {cause}", path.display()));
            }
        }
    }
}

/// A studio that ends with no chance to ask, as by Ctrl-C in its terminal, leaves each edit beside its file.
impl Drop for Workspace {
    fn drop(&mut self) {
        for document in self.edited().filter(|_| !self.is_discarded) {
            let path = document.path.with_added_extension("unsaved");
            match std::fs::write(&path, &document.text) {
                Ok(()) => eprintln!("Unsaved edits are in {}", path.display()),
                Err(error) => eprintln!("{}\n{}", cannot_write(&path, &error), document.text),
            }
        }
    }
}
