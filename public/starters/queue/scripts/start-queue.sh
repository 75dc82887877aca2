#!/bin/sh
set -eu
systemctl start rabbitmq-server
echo "URL=amqp://$ADDRESS"
