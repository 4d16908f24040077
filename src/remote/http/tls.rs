//! Which servers' certificates are trusted.

use std::sync::{Arc, LazyLock};

use rustls::CertificateError;
use ureq::tls::{Certificate, TlsConfig};

use crate::remote::text;

struct Trust {
    config: TlsConfig,
    /// Why some of the system's certificates could not be read.
    unread: Option<String>,
}

/// The public authorities are compiled in as well, for a machine that has no list of its own, and
/// so that naming a contest's authority in `SSL_CERT_FILE` does not break the other judges.
static TRUST: LazyLock<Trust> = LazyLock::new(|| {
    let system = rustls_native_certs::load_native_certs();
    let roots = system.certs.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is quick to build")]
    let provider = rustls::crypto::ring::default_provider();
    let config = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .root_certs(roots.map(|root| Certificate::from_der(root).to_owned()).into())
        .build();
    Trust { config, unread: system.errors.first().map(|error| text::line(&error.to_string())) }
});

pub fn config() -> TlsConfig {
    TRUST.config.clone()
}

/// What is wrong with the server's certificate and what to do, if that is why a request failed.
pub fn certificate_error(error: &ureq::Error) -> Option<String> {
    let error = match error {
        ureq::Error::Io(error) => error.get_ref()?.downcast_ref()?,
        ureq::Error::Rustls(error) => error,
        _ => return None,
    };
    let rustls::Error::InvalidCertificate(cause) = error else { return None };
    let reason = text::line(&cause.to_string());
    Some(match cause {
        CertificateError::UnknownIssuer => format!(
            "it is signed by an unknown authority; if the contest has its own, put the path of \
             that authority's PEM file in SSL_CERT_FILE{}",
            TRUST.unread.as_ref().map(|why| format!(" ({why})")).unwrap_or_default()
        ),
        _ if reason.contains("CaUsedAsEndEntity") => {
            "it is an authority's own certificate, which a server may not use; tell the contest's \
             staff, and use the browser for now"
                .into()
        }
        _ => format!("{reason}; check the address and this machine's clock"),
    })
}
