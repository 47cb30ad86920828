//! The compressions that a file's extension names.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

/// The level of xz. Its default, 6, takes 94 MiB and is several times slower.
const XZ_LEVEL: u32 = 1;
/// The most that any archive may hold. A formula at the limit on clauses has about 3 GB.
const MAX_DECOMPRESSED_BYTES: u64 = 64 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Xz,
    Bzip2,
    Zstd,
}

impl Compression {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "gz" => Some(Self::Gzip),
            "xz" => Some(Self::Xz),
            "bz2" => Some(Self::Bzip2),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Reads every stream of the archive, and fails if it is truncated or damaged.
    pub fn decoder(self, file: File) -> io::Result<impl Read + Send> {
        let decoder: Box<dyn Read + Send> = match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(file)),
            Self::Xz => {
                Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(BufReader::new(file)))
            }
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(file)),
            Self::Zstd => Box::new(zstd::Decoder::new(file)?),
        };
        Ok(Archive { decoder, room: MAX_DECOMPRESSED_BYTES })
    }

    /// Compresses what `fill` writes into `sink`, and completes the archive.
    pub fn encode<T, E: From<io::Error>>(
        self,
        sink: impl Write,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        // The encoders share no trait for `finish`, and dropping one would hide its errors.
        macro_rules! through {
            ($encoder:expr) => {{
                let mut encoder = $encoder;
                let value = fill(&mut encoder)?;
                encoder.finish()?;
                Ok(value)
            }};
        }
        match self {
            Self::Gzip => through!(flate2::write::GzEncoder::new(sink, Default::default())),
            Self::Xz => through!(liblzma::write::XzEncoder::new(sink, XZ_LEVEL)),
            Self::Bzip2 => through!(bzip2::write::BzEncoder::new(sink, Default::default())),
            Self::Zstd => through!(zstd::Encoder::new(sink, zstd::DEFAULT_COMPRESSION_LEVEL)?),
        }
    }
}

/// Says that a decoder's error is about the archive, which its own message may not.
struct Archive {
    decoder: Box<dyn Read + Send>,
    /// The bytes that it may still give.
    room: u64,
}

impl Read for Archive {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the archive is truncated or damaged: {error}"))
        })?;
        self.room = self.room.checked_sub(count as u64).ok_or_else(|| {
            let limit = MAX_DECOMPRESSED_BYTES >> 30;
            io::Error::other(format!("the archive holds more than the limit of {limit} GiB"))
        })?;
        Ok(count)
    }
}

#[test]
fn an_archive_ends_with_an_error_once_its_room_is_used() {
    let read = |room| io::read_to_string(Archive { decoder: Box::new(&b"text"[..]), room });
    assert_eq!(read(4).unwrap(), "text");
    assert!(read(3).unwrap_err().to_string().contains("limit"));
}
