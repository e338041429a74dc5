//! Downloads an official release of Godot, and checks it against the release's list of checksums.

use std::env::consts::OS;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};

use crate::addon::architecture;
use crate::{files, process};

/// `$GODOT_VERSION` may name another release.
static VERSION: LazyLock<String> =
    LazyLock::new(|| std::env::var("GODOT_VERSION").unwrap_or("4.6.3-stable".into()));
const SUMS: &str = "SHA512-SUMS.txt";

pub struct Release {
    url: String,
    folder: PathBuf,
}

impl Release {
    pub fn pinned() -> Result<Self> {
        Ok(Self {
            url: format!("https://github.com/godotengine/godot/releases/download/{}", *VERSION),
            folder: files::cache()?.join(format!("godot-{}", *VERSION)),
        })
    }

    pub fn has_editor(&self) -> bool {
        self.unpacked(&editor_names().0).exists()
    }

    pub fn editor(&self) -> Result<PathBuf> {
        let (archive, program) = editor_names();
        Ok(self.fetch(&archive, None)?.join(program))
    }

    pub fn template(&self) -> Result<PathBuf> {
        let member = match OS {
            "windows" => format!("templates/windows_release_{}.exe", architecture()),
            "macos" => "templates/macos.zip".to_owned(),
            _ => format!("templates/linux_release.{}", architecture()),
        };
        Ok(self
            .fetch(&format!("Godot_v{}_export_templates.tpz", *VERSION), Some(&member))?
            .join(&member))
    }

    fn unpacked(&self, archive: &str) -> PathBuf {
        self.folder.join(archive).with_extension("unpacked")
    }

    /// The folder that holds an archive's files, or just one of them. It appears whole or not at all.
    fn fetch(&self, archive: &str, only: Option<&str>) -> Result<PathBuf> {
        let unpacked = self.unpacked(archive);
        if unpacked.exists() {
            return Ok(unpacked);
        }
        fs::create_dir_all(&self.folder)?;
        let work = tempfile::tempdir_in(&self.folder)?;
        let sums = fs::read_to_string(self.download(SUMS, work.path())?)?;
        let expected = sums
            .lines()
            .filter_map(|line| line.split_once(' '))
            .find_map(|(sum, name)| (name.trim() == archive).then_some(sum))
            .with_context(|| {
                format!("the release has no {archive}; install Godot and set $GODOT")
            })?;

        let file = self.download(archive, work.path())?;
        let mut hasher = Sha512::new();
        std::io::copy(&mut File::open(&file)?, &mut hasher)?;
        let found = format!("{:x}", hasher.finalize());
        ensure!(found == expected, "{archive} has the checksum {found}, not {expected}; try again");

        let (mut zip, out) = (zip::ZipArchive::new(File::open(file)?)?, work.path().join("out"));
        match only {
            None => zip.extract(&out)?,
            Some(member) => {
                fs::create_dir_all(out.join(member).parent().context("a member has a folder")?)?;
                std::io::copy(&mut zip.by_name(member)?, &mut File::create(out.join(member))?)?;
            }
        }
        fs::rename(out, &unpacked)?;
        Ok(unpacked)
    }

    fn download(&self, name: &str, folder: &Path) -> Result<PathBuf> {
        let (url, file) = (format!("{}/{name}", self.url), folder.join(name));
        eprintln!("Downloading {url}");
        let options = "--fail --location --silent --show-error --connect-timeout 30 --speed-time 60 --noproxy 127.0.0.1";
        process::run(
            Command::new("curl").args(options.split(' ')).arg("--output").arg(&file).arg(&url),
        )
        .with_context(|| format!("cannot download {url}; install Godot and set $GODOT"))?;
        Ok(file)
    }
}

/// The editor's archive, and the program within it.
fn editor_names() -> (String, String) {
    let platform = match (OS, architecture()) {
        ("windows", "arm64") => "windows_arm64.exe".to_owned(),
        ("windows", _) => "win64.exe".to_owned(),
        ("macos", _) => "macos.universal".to_owned(),
        (_, architecture) => format!("linux.{architecture}"),
    };
    let name = format!("Godot_v{}_{platform}", *VERSION);
    (
        format!("{name}.zip"),
        if OS == "macos" { "Godot.app/Contents/MacOS/Godot".to_owned() } else { name },
    )
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;

    use super::*;

    /// A release on loopback that answers one request for the checksums and one for an archive.
    fn serve(folder: &Path, archive: &str, members: &[&str], damage: fn(&mut Vec<u8>)) -> Release {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for member in members {
            zip.start_file(
                *member,
                zip::write::SimpleFileOptions::default().unix_permissions(0o755),
            )
            .unwrap();
            zip.write_all(b"the program").unwrap();
        }
        let mut bytes = zip.finish().unwrap().into_inner();
        let sums = format!("{:0128}  other.zip\n{:x}  {archive}\n", 0, Sha512::digest(&bytes));
        damage(&mut bytes);

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().take(2) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let body = if request.contains(SUMS) { sums.as_bytes() } else { &bytes };
                write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len())
                    .unwrap();
                stream.write_all(body).unwrap();
            }
        });
        Release { url, folder: folder.to_owned() }
    }

    #[test]
    fn the_editor_is_downloaded_once() {
        let (folder, (archive, program)) = (tempfile::tempdir().unwrap(), editor_names());
        let release = serve(folder.path(), &archive, &[&program], |_| {});
        let editor = release.editor().unwrap();
        assert_eq!(fs::read(&editor).unwrap(), b"the program");
        assert!(which::which(&editor).is_ok(), "it must be executable");
        assert_eq!(release.editor().unwrap(), editor, "the server has gone, so this is the cache");
    }

    #[test]
    fn only_the_wanted_template_is_unpacked() {
        let folder = tempfile::tempdir().unwrap();
        let release = serve(folder.path(), "all.tpz", &["templates/a", "templates/b"], |_| {});
        let unpacked = release.fetch("all.tpz", Some("templates/b")).unwrap();
        assert_eq!(files::list(&unpacked).unwrap(), [unpacked.join("templates/b")]);
    }

    #[test]
    fn a_damaged_or_unlisted_download_leaves_nothing() {
        let (folder, (archive, program)) = (tempfile::tempdir().unwrap(), editor_names());
        let damaged = serve(folder.path(), &archive, &[&program], |bytes| bytes[10] ^= 1);
        assert!(damaged.editor().unwrap_err().to_string().contains("has the checksum"));
        let unlisted = serve(folder.path(), "another.zip", &[&program], |_| {});
        assert!(unlisted.editor().unwrap_err().to_string().contains("the release has no"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
