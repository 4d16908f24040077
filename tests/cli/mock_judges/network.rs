//! What can stand between `judge` and a judge: TLS, and proxies. Each passes on only to one mock judge.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::{Request, Response};
use crate::fixture::{Fixture, Outcome};

pub struct Server {
    pub address: SocketAddr,
    connections: Arc<AtomicUsize>,
}

impl Server {
    fn start(serve: impl Fn(TcpStream) -> io::Result<()> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), connections: Arc::default() };
        let connections = server.connections.clone();
        thread::spawn(move || {
            for stream in listener.incoming() {
                connections.fetch_add(1, Ordering::SeqCst);
                _ = serve(stream.unwrap());
            }
        });
        server
    }

    /// How many there were since the last call.
    pub fn connections(&self) -> usize {
        self.connections.swap(0, Ordering::SeqCst)
    }
}

/// Makes the authority `NAME.pem`, and the certificate `NAME.crt` that it gives to 127.0.0.1.
pub fn make_authority(fixture: &Fixture, name: &str) {
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
    let script = format!(
        "printf 'subjectAltName=IP:127.0.0.1' > server.ext
         openssl req -x509 {key} -subj /CN={name} -keyout {name}.ca-key -out {name}.pem
         openssl req {key} -subj /CN=server -keyout {name}.key -out {name}.csr
         openssl x509 -req -sha256 -in {name}.csr -CA {name}.pem -CAkey {name}.ca-key -set_serial 2 \\
             -extfile server.ext -out {name}.crt"
    );
    Outcome::of(fixture.program("sh").args(["-ec", &script])).exits(0);
}

/// Gives `reply` to every request, with the certificate of [`make_authority`].
pub fn https(fixture: &Fixture, name: &str, reply: Response) -> Server {
    let file = |extension| fixture.path(&format!("{name}.{extension}"));
    let chain = vec![CertificateDer::from_pem_file(file("crt")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(file("key")).unwrap();
    #[expect(deprecated, reason = "only one provider is built, so there is none to choose")]
    let config = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key);
    let config = Arc::new(config.unwrap());
    Server::start(move |stream| {
        let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
        if Request::read(&mut stream).is_some() {
            reply.write(&mut stream);
        }
        stream.flush()
    })
}

/// An HTTP proxy, which refuses any tunnel but one to `target`.
pub fn http_proxy(target: SocketAddr) -> Server {
    Server::start(move |mut client| {
        let request = Request::read(&client).unwrap();
        if (request.method.as_str(), request.path) != ("CONNECT", target.to_string()) {
            return client.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n");
        }
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        relay(&client, target)
    })
}

/// A SOCKS 5 proxy without a login, for IPv4 addresses.
pub fn socks_proxy(target: SocketAddr) -> Server {
    Server::start(move |mut client| {
        let (mut greeting, mut request) = ([0; 2], [0; 10]);
        client.read_exact(&mut greeting)?;
        client.read_exact(&mut vec![0; greeting[1].into()])?;
        client.write_all(&[5, 0])?;
        client.read_exact(&mut request)?;
        assert_eq!(request[..8], [5, 1, 0, 1, 127, 0, 0, 1]);
        assert_eq!(request[8..], target.port().to_be_bytes());
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        relay(&client, target)
    })
}

fn relay(client: &TcpStream, target: SocketAddr) -> io::Result<()> {
    let server = TcpStream::connect(target)?;
    let pass_on = |mut from: &TcpStream, mut to: &TcpStream| {
        _ = io::copy(&mut from, &mut to);
        to.shutdown(Shutdown::Write)
    };
    thread::scope(|scope| {
        scope.spawn(|| pass_on(client, &server));
        pass_on(&server, client)
    })
}
