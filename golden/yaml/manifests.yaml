---
kind: Service
metadata:
  name: web
---
kind: Deployment
metadata:
  name: web
