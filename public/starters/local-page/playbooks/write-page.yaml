- hosts: all
  gather_facts: false
  tasks:
    - name: Write the page
      ansible.builtin.copy:
        dest: "{{ folder }}/index.html"
        content: "<!doctype html><meta charset=utf-8><title>Greeting</title><h1>{{ text | escape }}</h1>"
