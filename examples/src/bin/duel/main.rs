//! A server and two bots fight a short duel over UDP, then check that they agree on how it ended.

mod bot;
mod client;
mod rules;
mod server;
mod socket;

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr};
use std::process::{Child, ChildStdout, Command, ExitCode, Stdio};

use prowess_examples::Fallible;

const USAGE: &str = "usage:
  duel                    a server and two bots, as three processes on loopback
  duel server [IP:PORT]   the server alone; on loopback unless an address is given
  duel client TOKEN       one bot, with a token file that the server names";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [] => play_all(),
        [role] if role == "server" => server::run(SocketAddr::from((Ipv4Addr::LOCALHOST, 0))),
        [role, address] if role == "server" => match address.to_string_lossy().parse() {
            Ok(address) => server::run(address),
            Err(error) => Err(format!("{error}\n{USAGE}").into()),
        },
        [role, token] if role == "client" => client::run(token.as_ref()),
        _ => Err(USAGE.into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Another copy of this program. Each gives up by itself in time, so no wait for one is endless.
struct Process {
    name: String,
    child: Child,
    lines: std::io::Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(name: String, arguments: &[&str]) -> Fallible<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut child = command.args(arguments).stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(child.stdout.take().ok_or("there is no pipe")?).lines();
        Ok(Self { name, child, lines })
    }

    /// Passes its lines on until one begins with `prefix`, and returns the rest of that one.
    fn read(&mut self, prefix: &str) -> Fallible<String> {
        for line in &mut self.lines {
            let line = line?;
            println!("{}: {line}", self.name);
            if let Some(rest) = line.strip_prefix(prefix) {
                return Ok(rest.to_owned());
            }
        }
        Err(format!("{} ended early", self.name).into())
    }

    /// Waits for its end, and returns the result that it saw.
    fn finish(mut self) -> Fallible<String> {
        let result = self.read(rules::RESULT)?;
        match self.child.wait()? {
            status if status.success() => Ok(result),
            status => Err(format!("{} ended with {status}", self.name).into()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn play_all() -> Fallible {
    let mut server = Process::start("server".to_owned(), &["server"])?;
    let mut clients = Vec::new();
    for side in rules::SIDES {
        let token = server.read(server::INVITATION)?;
        clients.push(Process::start(format!("client {side}"), &["client", &token])?);
    }
    let seen: Vec<_> = clients.into_iter().map(Process::finish).collect::<Fallible<_>>()?;
    let truth = server.finish()?;
    if seen.iter().any(|result| *result != truth) {
        return Err("the server and the clients disagree".into());
    }
    println!("the server and both clients agree");
    Ok(())
}
