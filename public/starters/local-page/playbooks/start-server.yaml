- hosts: all
  gather_facts: false
  tasks:
    - name: Make a folder to serve
      ansible.builtin.tempfile:
        state: directory
        prefix: greeting-
      register: served

    - name: Start the server, for this machine only
      ansible.builtin.shell: >-
        nohup python3 -m http.server {{ listen_port | int }} --bind 127.0.0.1 --directory {{ served.path | quote }}
        </dev/null >/dev/null 2>&1 & echo $!
      register: started

    - name: Wait until it answers
      ansible.builtin.wait_for:
        port: "{{ listen_port }}"
        timeout: 20

    - name: Return the outputs
      ansible.builtin.set_stats:
        data:
          folder: "{{ served.path }}"
          process: "{{ started.stdout }}"
