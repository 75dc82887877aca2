tela: 1
target: xopera
