//! The logos of well-known software. They are those of Simple Icons.

use icondata_core::Icon;
use icondata_si as simple_icons;
use tela_diagram::NodeFamily;

/// The words that the name of an image may have, with its logo and the family that gives the colour.
static LOGOS: &[(&[&str], Icon, NodeFamily)] = &[
    (
        &["postgres", "postgresql", "postgis", "pgadmin4"],
        simple_icons::SiPostgresql,
        NodeFamily::Database,
    ),
    (&["mysql"], simple_icons::SiMysql, NodeFamily::Database),
    (&["mariadb"], simple_icons::SiMariadb, NodeFamily::Database),
    (&["redis", "redismod"], simple_icons::SiRedis, NodeFamily::Database),
    (&["mongo", "mongodb"], simple_icons::SiMongodb, NodeFamily::Database),
    (&["elasticsearch"], simple_icons::SiElasticsearch, NodeFamily::Database),
    (&["opensearch"], simple_icons::SiOpensearch, NodeFamily::Database),
    (&["influxdb"], simple_icons::SiInfluxdb, NodeFamily::Database),
    (&["clickhouse"], simple_icons::SiClickhouse, NodeFamily::Database),
    (&["neo4j"], simple_icons::SiNeo4j, NodeFamily::Database),
    (&["minio"], simple_icons::SiMinio, NodeFamily::Storage),
    (&["nginx"], simple_icons::SiNginx, NodeFamily::Network),
    (&["traefik"], simple_icons::SiTraefikproxy, NodeFamily::Network),
    (&["caddy"], simple_icons::SiCaddy, NodeFamily::Network),
    (&["httpd"], simple_icons::SiApache, NodeFamily::Network),
    (&["rabbitmq"], simple_icons::SiRabbitmq, NodeFamily::Software),
    (&["kafka"], simple_icons::SiApachekafka, NodeFamily::Software),
    (&["nats"], simple_icons::SiNatsdotio, NodeFamily::Software),
    (&["prometheus"], simple_icons::SiPrometheus, NodeFamily::Software),
    (&["logstash"], simple_icons::SiLogstash, NodeFamily::Software),
    (&["keycloak"], simple_icons::SiKeycloak, NodeFamily::Software),
    (&["vault"], simple_icons::SiVault, NodeFamily::Software),
    (&["grafana"], simple_icons::SiGrafana, NodeFamily::Application),
    (&["kibana"], simple_icons::SiKibana, NodeFamily::Application),
    (&["wordpress"], simple_icons::SiWordpress, NodeFamily::Application),
    (&["nextcloud"], simple_icons::SiNextcloud, NodeFamily::Application),
    (&["gitea"], simple_icons::SiGitea, NodeFamily::Application),
    (&["gitlab"], simple_icons::SiGitlab, NodeFamily::Application),
    (&["portainer"], simple_icons::SiPortainer, NodeFamily::Application),
    (&["plex"], simple_icons::SiPlex, NodeFamily::Application),
    (&["node"], simple_icons::SiNodedotjs, NodeFamily::Container),
    (&["python"], simple_icons::SiPython, NodeFamily::Container),
    (&["golang"], simple_icons::SiGo, NodeFamily::Container),
    (&["php"], simple_icons::SiPhp, NodeFamily::Container),
    (&["ruby"], simple_icons::SiRuby, NodeFamily::Container),
    (&["openjdk", "temurin"], simple_icons::SiOpenjdk, NodeFamily::Container),
    (&["ubuntu"], simple_icons::SiUbuntu, NodeFamily::Container),
    (&["alpine"], simple_icons::SiAlpinelinux, NodeFamily::Container),
];

/// The outline of the logo for an image such as `bitnami/redis-cluster:7`, with the family of that software.
pub(super) fn logo_of_image(image: &str) -> Option<(&'static str, NodeFamily)> {
    let repository = image.split('@').next()?.rsplit('/').next()?.split(':').next()?;
    // An exporter only reports on the software that it is named after.
    let mut words = repository
        .split(['-', '_'])
        .filter(|_| !repository.contains("exporter"));
    words.find_map(logo_named)
}

/// The outline of the logo with a name such as `postgresql`, with the family of that software.
///
/// Inlining this would bring all the logos into the reduced worker of a first visit.
#[inline(never)]
pub(super) fn logo_named(name: &str) -> Option<(&'static str, NodeFamily)> {
    let (_, logo, family) = LOGOS.iter().find(|(names, ..)| names.contains(&name))?;
    Some((outline(logo)?, *family))
}

/// Each logo is a single path.
fn outline(logo: Icon) -> Option<&'static str> {
    logo.data.strip_prefix(r#"<path d=""#)?.split('"').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_repository_decides_and_not_the_registry_or_the_tag() {
        let logo = |image| logo_of_image(image).map(|(outline, _)| outline);
        assert_eq!(
            logo("localhost:5000/bitnami/redis-cluster:7-alpine"),
            outline(simple_icons::SiRedis)
        );
        assert_eq!(logo("nginx/shop:alpine"), None);
        assert_eq!(logo("prom/node-exporter"), None);
        assert!(
            LOGOS
                .iter()
                .all(|(_, logo, _)| outline(logo).is_some() && logo.data.matches("<path").count() == 1)
        );
    }
}
