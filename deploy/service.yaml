apiVersion: v1
kind: Service
metadata:
  name: colicast
spec:
  selector:
    app.kubernetes.io/name: colicast
  ports:
    - name: http
      port: 80
      targetPort: http
