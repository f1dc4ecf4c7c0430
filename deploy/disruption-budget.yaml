apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: colicast
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: colicast
