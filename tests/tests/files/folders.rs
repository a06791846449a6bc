use std::fs;

use prowess_files::{ErrorKind, TagList, TuningTable};

use crate::listed;

#[test]
fn a_folder_gives_its_files_once_then_its_folders_and_no_scratch_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("A")).unwrap();
    fs::write(path("A/more.CSV"), "Tag\nstatus.Slow").unwrap();
    fs::write(path("Z.ini"), "GameplayTagList=(Tag=Status.Stunned)").unwrap();
    for ignored in ["notes.txt", "~$more.csv", ".#Z.ini"] {
        fs::write(path(ignored), "\0").unwrap();
    }

    let list = TagList::read([folder.path(), &path("Z.ini")]).unwrap();
    assert_eq!(listed(&list), ["Status.Slow", "Status.Stunned"]);
    assert_eq!(list.files(), [path("Z.ini"), path("A/more.CSV")]);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_ends() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.csv"), "Tag\nA").unwrap();
    std::os::unix::fs::symlink(folder.path(), folder.path().join("loop")).unwrap();
    assert_eq!(TagList::read([folder.path()]).unwrap().files().len(), 1);
}

#[test]
fn a_missing_file_or_an_empty_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(TuningTable::read([folder.path()]).unwrap_err().place.file(), folder.path());

    let missing = folder.path().join("missing.ini");
    let error = TagList::read([&missing]).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert_eq!(error.place.file(), missing);
}
