- hosts: all
  gather_facts: false
  tasks:
    - name: Remove the page
      ansible.builtin.file:
        path: "{{ folder }}/index.html"
        state: absent
