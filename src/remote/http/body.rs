//! A request's body: JSON, a form, or a form with a file.

use crate::model::encode_form;

pub struct Body {
    pub content_type: String,
    pub bytes: Vec<u8>,
}

impl Body {
    pub fn json(value: &serde_json::Value) -> Self {
        Self { content_type: "application/json".into(), bytes: value.to_string().into() }
    }

    pub fn form(fields: &[(&str, &str)]) -> Self {
        Self {
            content_type: "application/x-www-form-urlencoded".into(),
            bytes: encode_form(fields).into(),
        }
    }

    /// A form with one file, in the field `file_field`.
    pub fn upload(fields: &[(&str, &str)], file_field: &str, name: &str, file: &[u8]) -> Self {
        // A text cannot contain its own digest.
        let boundary = blake3::hash(&[format!("{fields:?}").as_bytes(), file].concat()).to_hex();
        let part = format!("--{boundary}\r\nContent-Disposition: form-data; name=");
        let mut body = String::new();
        for (field, value) in fields {
            body += &format!("{part}\"{field}\"\r\n\r\n{value}\r\n");
        }
        body += &format!("{part}\"{file_field}\"; filename={name:?}\r\n");
        body += "Content-Type: application/octet-stream\r\n\r\n";
        let end = format!("\r\n--{boundary}--\r\n");
        Self {
            content_type: format!("multipart/form-data; boundary={boundary}"),
            bytes: [body.as_bytes(), file, end.as_bytes()].concat(),
        }
    }
}
