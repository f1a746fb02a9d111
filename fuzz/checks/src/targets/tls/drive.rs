//! Feeds a connection, echoes its data, and holds it to its promises.

use pqmote_tls::suite::Suites;
use pqmote_tls::{Connection, Error, Role, Status};

fn drain<'a>(connection: &mut Connection<'a, impl Role<'a>, impl Suites>) -> usize {
    let mut total = 0;
    while let len @ 1.. = connection.outgoing().len() {
        connection.sent(len);
        total += len;
    }
    total
}

/// Returns the data, and leaves in `input` what the connection did not take.
pub fn drive<'a>(
    connection: &mut Connection<'a, impl Role<'a>, impl Suites>,
    input: &mut &[u8],
    step: usize,
) -> Vec<u8> {
    let mut all = Vec::new();
    loop {
        drain(connection);
        if input.is_empty()
            || !matches!(connection.status(), Ok(Status::Handshaking | Status::Open))
        {
            break;
        }
        let Ok(taken) = connection.receive(&input[..step.min(input.len())]) else { break };
        assert!(taken > 0, "it neither sends nor receives");
        *input = &input[taken..];

        let data = connection.readable().expect("it has not failed").to_vec();
        connection.consume(data.len());
        assert!(data.is_empty() || connection.negotiated().is_some(), "data from a stranger");
        let mut rest = &data[..];
        while !rest.is_empty() {
            rest = &rest[connection.write(rest).expect("it is open")..];
            assert!(drain(connection) > 0, "it neither writes nor sends");
        }
        all.extend(data);
    }
    check_end(connection, input);
    all
}

fn check_end<'a>(connection: &mut Connection<'a, impl Role<'a>, impl Suites>, input: &[u8]) {
    let before = connection.status();
    connection.end_of_input();
    let error = match before {
        Ok(Status::PeerClosed) => return assert_eq!(connection.status(), before),
        Ok(_) => Error::Truncated,
        Err(error) => error,
    };
    drain(connection);
    assert_eq!(connection.receive(input), Err(error));
    assert_eq!(connection.readable(), Err(error));
    assert_eq!(connection.write(b"data"), Err(error));
    connection.close();
    assert_eq!(drain(connection), 0, "it sends after its alert");
}
