apiVersion: apps/v1
kind: Deployment
metadata:
  name: colicast
spec:
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: colicast
  template:
    metadata:
      labels: *labels
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service named colicast sets COLICAST_PORT to a URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: colicast
          image: colicast:0.2.0 # Build it from the Dockerfile and push it to your registry.
          ports:
            - name: http
              containerPort: 8000
          env:
            - name: COLICAST_STORE
              value: s3://your-bucket/colicast
            - name: COLICAST_TOKEN
              valueFrom:
                secretKeyRef:
                  name: colicast
                  key: token
          envFrom:
            # AWS_REGION, the keys and any endpoint. Not needed with a workload identity.
            - secretRef:
                name: colicast-s3
                optional: true
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            limits:
              cpu: "2"
              # Three child processes of at most 2 GiB each, and the worker.
              memory: 7Gi
          startupProbe:
            httpGet: &health
              path: /health
              port: http
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: *health
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: *health
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Keep answering until the Service has stopped sending requests here.
            preStop:
              sleep:
                seconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            # A scored workbook passes through here, unpacked, while it is written.
            sizeLimit: 2Gi
