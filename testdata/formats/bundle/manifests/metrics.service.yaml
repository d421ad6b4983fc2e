apiVersion: v1
kind: Service
metadata:
  name: widget-metrics
spec:
  selector:
    app: widget
  ports:
  - name: metrics
    port: 8080
    port: 8081
