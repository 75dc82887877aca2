- hosts: all
  gather_facts: false
  tasks:
    # After a restart of the machine, another program may have the server's id.
    - name: Stop the server, if it still runs
      ansible.builtin.shell: >-
        if ps -ww -o args= -p {{ process | int }} | grep -qF {{ folder | quote }}; then kill {{ process | int }}; fi

    - name: Remove its folder
      ansible.builtin.file:
        path: "{{ folder }}"
        state: absent
