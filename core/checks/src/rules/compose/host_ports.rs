//! A port of a service is malformed, or two ports that are in use at the same time take the same port of the host.

use tela_text::Span;
use tela_tosca::compose::{Kind, PortRange, PublishedPort, ValueReader};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{NodeId, SemanticModel};

use crate::Report;

/// A port that takes some ports of the host.
struct Listener {
    service: NodeId,
    /// The service runs only if one of these profiles of Compose is active, unless there are none.
    profiles: Vec<String>,
    port: PublishedPort,
    taken: PortRange,
    has_input: bool,
    span: Span,
}

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let mut listeners = Vec::new();
    for (service, _) in model.compose_nodes().filter(|&(_, kind)| kind == Kind::Service) {
        add_listeners(model, service, &mut listeners, report);
    }

    // In this order, a listener can only clash with those earlier ones that reach up to its first port.
    listeners.sort_by_key(|listener| listener.taken.first);
    let mut reaching: Vec<&Listener> = Vec::new();
    for listener in &listeners {
        reaching.retain(|earlier| earlier.taken.last >= listener.taken.first);
        match reaching.iter().find(|earlier| earlier.clashes_with(listener)) {
            Some(earlier) => report.push(clash(model, earlier, listener)),
            None => reaching.push(listener),
        }
    }
}

fn add_listeners(model: SemanticModel, service: NodeId, listeners: &mut Vec<Listener>, report: &mut Report) {
    let mut reader = ValueReader::new(model);
    let profiles: Vec<String> = reader
        .items(service, "profiles")
        .iter()
        .filter_map(|(profile, owner)| reader.text_to_show(profile, *owner))
        .collect();

    for (item, owner) in reader.items(service, "ports") {
        match reader.port(&item, owner) {
            Some((Ok(port), has_input)) => listeners.extend(port.taken().map(|taken| Listener {
                service,
                profiles: profiles.clone(),
                port,
                taken,
                has_input,
                span: item.span(),
            })),
            Some((Err(reason), has_input)) => {
                let error = Diagnostic::error(Rule::Compose, item.span(), format!("this port is malformed: {reason}"));
                report.push(
                    error
                        .warning_if(has_input)
                        .help("write `HOST:CONTAINER`, as in `8080:80`"),
                );
            }
            None => {}
        }
    }
}

impl Listener {
    fn clashes_with(&self, other: &Self) -> bool {
        let run_together = self.profiles.is_empty()
            || other.profiles.is_empty()
            || self.profiles.iter().any(|profile| other.profiles.contains(profile));
        // Compose drops an item that a service repeats.
        let is_repeated = self.service == other.service && self.port == other.port;
        run_together && !is_repeated && self.port.shares_address_and_protocol(&other.port)
    }
}

fn clash(model: SemanticModel, earlier: &Listener, later: &Listener) -> Diagnostic {
    let (name, other) = (model.topology.name(later.service), model.topology.name(earlier.service));
    let port = later.taken.first;
    let message = if name == other {
        format!("`{name}` publishes port {port} of the host twice")
    } else {
        format!("`{name}` and `{other}` both publish port {port} of the host")
    };
    Diagnostic::error(Rule::HostPortClash, later.span, message)
        .warning_if(earlier.has_input || later.has_input)
        .related(earlier.span, format!("`{other}` publishes it here"))
        .help("change the number before the colon in one of them")
}

#[cfg(test)]
mod tests {
    use super::super::assert_problems;

    #[test]
    fn two_services_on_one_host_port() {
        assert_problems(
            "
  inputs:
    PORT: { type: string, default: '9001' }
  node_templates:
    web: { type: Service, properties: { image: a, ports: ['8080:80', '9000-9002:9000-9002'] } }
    api:
      type: Service
      properties:
        image: a
        ports:
          - 127.0.0.1:8080:3000 #! host-port-clash: `api` and `web` both publish port 8080 of the host | change the number before the colon in one of them
          - $concat: [$get_input: PORT, ':80'] #! host-port-clash (warning): `api` and `web` both publish port 9001 of the host | change the number before the colon in one of them
          - 80:http #! compose: this port is malformed: `http` is no number from 0 to 65535 | write `HOST:CONTAINER`, as in `8080:80`
        other_keys:
          ports:
            - { target: 81, published: 9002 } #! host-port-clash: `api` and `web` both publish port 9002 of the host | change the number before the colon in one of them
",
        );
    }

    #[test]
    fn another_protocol_address_or_profile_is_no_clash() {
        assert_problems(
            "
  node_templates:
    a: { type: Service, properties: { image: a, ports: ['53:53', '80', '10.0.0.1:81:81', '53:53'] } }
    b: { type: Service, properties: { image: a, ports: ['53:53/udp', '80', '10.0.0.2:81:81'] } }
    c: { type: Service, properties: { image: a, ports: ['82:82'], profiles: [test] } }
    d: { type: Service, properties: { image: a, ports: ['82:82'], profiles: [live] } }
",
        );
    }
}
