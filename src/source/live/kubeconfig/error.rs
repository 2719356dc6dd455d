//! What can be wrong with a kubeconfig. No message quotes a value, which may be a credential.

use std::path::PathBuf;

/// Why the files and flags do not lead to a server and a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KubeconfigError {
    #[error(
        "no kubeconfig was found. Set KUBECONFIG or give --kubeconfig, or give the path of a \
         dump or of manifests"
    )]
    NoFile,
    #[error(
        "the kubeconfig selects no cluster. Give --context, or run `kubectl config use-context`"
    )]
    NoCurrentContext,
    #[error("the kubeconfig {path} cannot be read: {cause}")]
    Unreadable { path: PathBuf, cause: String },
    #[error("{path} is not a valid kubeconfig: its YAML breaks at line {line}")]
    Syntax { path: PathBuf, line: usize },
    #[error("{path} is not a valid kubeconfig: it holds another kind of document")]
    OtherDocument { path: PathBuf },
    #[error("{path} is not a valid kubeconfig: `{field}` has a wrong type or value")]
    WrongField { path: PathBuf, field: String },
    #[error("{path} is not a valid kubeconfig: two {list} are named {name}")]
    NameUsedTwice {
        path: PathBuf,
        list: &'static str,
        name: String,
    },
    #[error("the kubeconfig has no context {0}")]
    NoContext(String),
    #[error("the kubeconfig has no cluster {0}")]
    NoCluster(String),
    #[error("the kubeconfig has no user {0}")]
    NoUser(String),
    #[error("the kubeconfig's cluster {0} has no server")]
    NoServer(String),
    #[error("the server in the kubeconfig or in --server is not an http or https URL")]
    BadServer,
    #[error("the kubeconfig and the flags give both {0} and {1}, and only one may be set")]
    Both(&'static str, &'static str),
    #[error("the kubeconfig and the flags give {0}, but not {1}")]
    Without(&'static str, &'static str),
    #[error("the kubeconfig's {field} {path} cannot be read: {cause}")]
    File {
        field: &'static str,
        path: String,
        cause: String,
    },
    #[error("the kubeconfig's {0} is not base64")]
    NotBase64(&'static str),
    #[error("the kubeconfig's certificate-authority holds no certificate in PEM")]
    EmptyAuthority,
    #[error("the kubeconfig's tls-server-name is neither a host name nor an address")]
    BadServerName,
    #[error("a name to impersonate, from the kubeconfig or --as, holds a control character")]
    BadImpersonation,
}
