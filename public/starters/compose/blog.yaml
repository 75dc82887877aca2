# A blog with its database. Export › Export as Docker Compose… gives a file for `docker compose up`.
tosca_definitions_version: tosca_2_0

imports:
  - profile: tela.compose:1.0
    namespace: compose

service_template:
  # Each input becomes a variable, which Compose takes from the shell or from a file `.env`.
  inputs:
    PORT: { type: string, default: '8080' }
    DB_PASSWORD: { type: string }

  node_templates:
    blog:
      type: compose:Service
      properties:
        image: wordpress:6
        ports:
          - { $concat: ['127.0.0.1:', { $get_input: PORT }, ':80'] }
        environment:
          WORDPRESS_DB_HOST: db
          WORDPRESS_DB_NAME: { $get_property: [db, environment, MARIADB_DATABASE] }
          WORDPRESS_DB_USER: { $get_property: [db, environment, MARIADB_USER] }
          WORDPRESS_DB_PASSWORD: { $get_input: DB_PASSWORD }
        restart: unless-stopped
      requirements:
        - depends_on:
            node: db
            relationship: { properties: { condition: service_healthy } }
        - volume:
            node: uploads
            relationship: { properties: { target: /var/www/html/wp-content } }

    db:
      type: compose:Service
      properties:
        image: mariadb:11
        environment:
          MARIADB_DATABASE: blog
          MARIADB_USER: blog
          MARIADB_PASSWORD: { $get_input: DB_PASSWORD }
          MARIADB_RANDOM_ROOT_PASSWORD: '1'
        healthcheck:
          test: healthcheck.sh --connect --innodb_initialized
          interval: 5s
          retries: 10
        restart: unless-stopped
      requirements:
        - volume:
            node: tables
            relationship: { properties: { target: /var/lib/mysql } }

    uploads:
      type: compose:Volume

    tables:
      type: compose:Volume
