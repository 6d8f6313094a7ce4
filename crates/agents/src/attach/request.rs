//! What a tool sends: a series of strings, each ended by a zero byte.
//!
//! | Version | The strings |
//! | --- | --- |
//! | 1 | `1`, the operation, and always three arguments |
//! | 2 | `2`, the number of bytes that follow, the operation with any options after a space, and any arguments |

use std::io::{self, BufRead, Read};

/// The most bytes in a request, as in HotSpot's second version.
const LIMIT: u64 = 256 << 10;

#[derive(Debug, PartialEq, Eq)]
pub struct Request {
    pub operation: String,
    arguments: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRequest {
    #[error("minijvm speaks versions 1 and 2 of the attach protocol")]
    Version,
    #[error("the request is longer than {LIMIT} bytes")]
    TooLong,
    #[error("the request is garbled, or was not sent in full")]
    Garbled,
}

impl From<io::Error> for BadRequest {
    fn from(_: io::Error) -> BadRequest {
        BadRequest::Garbled
    }
}

impl Request {
    /// Reads no further than the request's end, since the tool then waits with its side open.
    pub fn read(input: impl BufRead) -> Result<Request, BadRequest> {
        let mut input = input.take(LIMIT);
        let request = match read_string(&mut input).as_deref() {
            Ok("1") => read_first_version(&mut input),
            Ok("2") => read_second_version(&mut input),
            Ok(_) => Err(BadRequest::Version),
            Err(_) => Err(BadRequest::Garbled),
        };
        request.map_err(|error| if input.limit() == 0 { BadRequest::TooLong } else { error })
    }

    /// One that was left out is empty.
    pub fn argument(&self, index: usize) -> &str {
        self.arguments.get(index).map_or("", String::as_str)
    }
}

fn read_first_version(input: &mut impl BufRead) -> Result<Request, BadRequest> {
    let operation = read_string(input)?;
    let arguments = (0..3).map(|_| read_string(input)).collect::<Result<_, _>>()?;
    Ok(Request { operation, arguments })
}

fn read_second_version(input: &mut impl BufRead) -> Result<Request, BadRequest> {
    let size = read_string(input)?.parse().map_err(|_| BadRequest::Garbled)?;
    if size > LIMIT {
        return Err(BadRequest::TooLong);
    }
    let mut rest = input.take(size);
    // minijvm offers no options, so it heeds none.
    let operation = read_string(&mut rest)?.split(' ').next().unwrap_or_default().to_owned();
    let mut arguments = Vec::new();
    while rest.limit() > 0 {
        arguments.push(read_string(&mut rest)?);
    }
    Ok(Request { operation, arguments })
}

fn read_string(input: &mut impl BufRead) -> Result<String, BadRequest> {
    let mut bytes = Vec::new();
    input.read_until(0, &mut bytes)?;
    let text = bytes.strip_suffix(&[0]).ok_or(BadRequest::Garbled)?;
    Ok(String::from_utf8_lossy(text).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Request, BadRequest> {
        Request::read(text.replace('|', "\0").as_bytes())
    }

    #[test]
    fn both_versions_give_the_same_operation_and_arguments() {
        for text in ["1|load|é|false||", "2|14|load|é|false|", "2|26|load streaming=0|é|false|more"] {
            let request = read(text).unwrap();
            assert_eq!(request.operation, "load");
            assert_eq!([0, 1, 2, 9].map(|index| request.argument(index)), ["é", "false", "", ""]);
        }
    }

    #[test]
    fn a_bad_request_is_told_apart() {
        assert_eq!(read("3|jcmd|help|||"), Err(BadRequest::Version));
        for text in ["", "1", "1|jcmd|help||", "2|x|", "2|-1|", "2|0|", "2|4|jcmd|", "2|99|jcmd|"] {
            assert_eq!(read(text), Err(BadRequest::Garbled), "{text}");
        }
        assert_eq!(read("2|9999999|"), Err(BadRequest::TooLong));
        assert_eq!(Request::read(io::BufReader::new(io::repeat(b'1'))), Err(BadRequest::TooLong));
    }
}
