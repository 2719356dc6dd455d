//! Opens the stream on which TLS to the server then runs: directly, or through a proxy.

use crate::source::live::address::{Address, Password};
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use http::{HeaderValue, Uri};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connected, Connection, HttpConnector};
use hyper_util::rt::TokioIo;
use secrecy::ExposeSecret;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::net::TcpStream;
use tower::{BoxError, ServiceExt};

type Stream = MaybeHttpsStream<TokioIo<TcpStream>>;

/// Marks an error as the proxy's, and not the server's.
#[derive(Debug, thiserror::Error)]
#[error("the proxy failed")]
pub struct ProxyError(#[source] BoxError);

/// How streams to one server are opened.
#[derive(Clone)]
pub enum Dialer {
    Direct,
    Socks(Address),
    /// `CONNECT`, for an https server.
    Tunnel(Address, HttpsConnector<HttpConnector>),
    /// Requests for an http server are handed to the proxy whole: most refuse to tunnel them.
    Forward(Address, HttpsConnector<HttpConnector>),
}

pub fn tcp() -> HttpConnector {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp
}

impl Dialer {
    /// The `Proxy-Authorization` that each request must carry.
    pub fn header(&self) -> Option<HeaderValue> {
        match self {
            Dialer::Forward(proxy, _) => proxy.login.as_ref()?.header(),
            _ => None,
        }
    }

    pub fn dial(&self, server: Uri) -> BoxFuture<'static, Result<Line, BoxError>> {
        let stream: BoxFuture<'static, Result<Stream, BoxError>> = match self {
            Dialer::Direct => tcp()
                .oneshot(server)
                .map_ok(Stream::Http)
                .err_into()
                .boxed(),
            Dialer::Socks(proxy) => {
                let mut socks = SocksV5::new(proxy.uri.clone(), tcp());
                if let Some(Password { user, secret }) = &proxy.login {
                    socks = socks.with_auth(user.clone(), secret.expose_secret().to_owned());
                }
                socks
                    .oneshot(server)
                    .map_ok(Stream::Http)
                    .map_err(of_proxy)
                    .boxed()
            }
            Dialer::Tunnel(proxy, connector) => {
                let mut tunnel = Tunnel::new(proxy.uri.clone(), connector.clone());
                if let Some(header) = proxy.login.as_ref().and_then(Password::header) {
                    tunnel = tunnel.with_auth(header);
                }
                tunnel.oneshot(server).map_err(of_proxy).boxed()
            }
            Dialer::Forward(proxy, connector) => connector
                .clone()
                .oneshot(proxy.uri.clone())
                .map_err(of_proxy)
                .boxed(),
        };
        let is_forwarded = matches!(self, Dialer::Forward(..));
        stream
            .map_ok(move |stream| Line {
                stream,
                is_forwarded,
            })
            .boxed()
    }
}

fn of_proxy(error: impl Into<BoxError>) -> BoxError {
    Box::new(ProxyError(error.into()))
}

/// An open stream, which tells hyper whether to write whole URLs in its requests.
pub struct Line {
    stream: Stream,
    is_forwarded: bool,
}

impl Connection for Line {
    fn connected(&self) -> Connected {
        self.stream.connected().proxy(self.is_forwarded)
    }
}

impl Read for Line {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl Write for Line {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
